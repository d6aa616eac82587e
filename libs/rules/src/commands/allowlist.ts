import { type AccountSettings, everyGroup, type Route, type Settings, UserError } from '@turnlane/contracts';
import { wordsOf } from './command.js';

const EDIT =
  /^(add|remove) (?:(dm|group) )?(?!(?:dm|group|--account)(?: |$))(\S{1,256})(?: --account[ =](\S{1,64}))?$/i;

export interface AllowlistEdit {
  readonly verb: 'add' | 'remove';
  readonly scope: 'dm' | 'group';
  readonly account: AccountSettings;
  readonly senderId: string;
}

/**
 * Undefined if the arguments are no edit. An id written as `<channel>:<id>` is for that channel, and any other for this one.
 * @throws UserError
 */
export function readAllowlistEdit(
  args: string,
  here: Pick<Route, 'channel' | 'accountId'>,
  settings: Settings,
): AllowlistEdit | undefined {
  const [, verb, scope = 'dm', id, namedAccount] = EDIT.exec(wordsOf(args).join(' ')) ?? [];
  if (!verb || !id) return undefined;
  const prefixed = settings.accounts.find(({ channel }) => id.startsWith(`${channel}:`))?.channel;
  const channel = prefixed ?? here.channel;
  const senderId = prefixed ? id.slice(prefixed.length + 1) : id;
  if (/^(@[^:]*|\*|)$/.test(senderId))
    throw new UserError("Give the sender's id, which /whoami shows them. Names and wildcards do not count.");

  const accountId = namedAccount ?? (channel === here.channel ? here.accountId : 'default');
  const account = settings.account(channel, accountId);
  if (!account) throw new UserError(`${channel} has no account "${accountId}". Name one with --account.`);
  return { verb: verb.toLowerCase(), scope: scope.toLowerCase(), account, senderId } as AllowlistEdit;
}

/** The senders that the configuration itself names for one kind of chat. */
export function configuredSenders(account: AccountSettings, scope: AllowlistEdit['scope']): string[] {
  if (scope === 'dm') return account.allowFrom;
  const inGroups = everyGroup(account.groups).flatMap(([, { users = [] }]) => users);
  return [...new Set([...(account.groupAllowFrom ?? []), ...inGroups])];
}
