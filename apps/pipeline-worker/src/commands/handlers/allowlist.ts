import { Injectable } from '@nestjs/common';
import { type AccountSettings, UserError } from '@turnlane/contracts';
import { type AllowlistEdit, configuredSenders, isListed, qualifiedId, readAllowlistEdit } from '@turnlane/rules';
import { type Account, ChannelAccounts, LiveSettings } from '@turnlane/runtime';
import { type Grant, Grants } from '@turnlane/store';
import { type Call, type Effect, type Outcome, usageError } from '../call.js';

const MAX_LISTED = 100;

@Injectable()
export class AllowlistCommand {
  constructor(
    private readonly grants: Grants,
    private readonly settings: LiveSettings,
    private readonly accounts: ChannelAccounts,
  ) {}

  async run(call: Call): Promise<Outcome> {
    if (['', 'list'].includes(call.args.toLowerCase())) return this.#list(call);
    const edit = readAllowlistEdit(call.args, call.message, call.settings);
    if (!edit) throw usageError(call);
    if (!call.settings.config.commands.config)
      throw new UserError('Changing the allowlist is off. Set commands.config to true.');
    if (!admitsByList(this.accounts.find(edit.account)))
      throw new UserError('Only operators can write here. Name the channel too, as in telegram:123456789.');
    return edit.verb === 'add' ? add(edit) : this.#remove(call, edit);
  }

  /** An operator's own channel has no lists, so there it shows all the others. */
  async #list({ account: here }: Call): Promise<string> {
    const shown = this.accounts
      .all()
      .filter((account) => (admitsByList(here) ? account.channel === here.channel : admitsByList(account)));
    const sections = await Promise.all(shown.map(({ settings }) => this.#describe(settings)));
    return sections.join('\n\n') || 'No channel but the web chat is configured.';
  }

  async #describe(account: AccountSettings): Promise<string> {
    const { channel, accountId, dmPolicy, groupPolicy, groups } = account;
    const sendersOf = async (scope: Grant['scope']): Promise<string[]> => {
      const { senderIds, count } = await this.grants.list({ channel, accountId, scope }, MAX_LISTED);
      const more = count > senderIds.length ? ` and ${count - senderIds.length} more` : '';
      return [
        `- configured: ${listOf(configuredSenders(account, scope))}`,
        `- paired or added: ${listOf(senderIds)}${more}`,
      ];
    };
    return [
      `${channel}, account ${accountId}`,
      `Direct chats: ${dmPolicy}`,
      ...(await sendersOf('dm')),
      `Groups: ${groupPolicy} (listed: ${listOf(Object.keys(groups))})`,
      ...(await sendersOf('group')),
    ].join('\n');
  }

  #remove({ message, settings }: Call, edit: AllowlistEdit): Effect {
    const grant = grantOf(edit);
    const id = qualifiedId(grant);
    const isConfiguredOwner =
      settings.config.commands.ownerAllowFrom.includes(id) && !this.settings.stored.owners.includes(id);
    if (isListed(configuredSenders(edit.account, grant.scope), grant) || (grant.scope === 'dm' && isConfiguredOwner))
      throw new UserError(`${id} is named in the configuration, and can be removed only there.`);

    return async ({ grants, configVersions }) => {
      const hadGrant = await grants.remove(grant);
      // An owner is admitted without a grant, so one who kept that would not be removed at all.
      const wasOwner =
        grant.scope === 'dm' &&
        (await configVersions.revise(qualifiedId(message), (newest) => ({
          ...newest,
          owners: newest.owners.filter((owner) => owner !== id),
        })));
      if (wasOwner) return { reply: `${id} is off the dm list, and no longer an owner.`, changed: 'config' };
      return { reply: `${id} ${hadGrant ? 'is off' : 'was not on'} the ${grant.scope} list.` };
    };
  }
}

function add(edit: AllowlistEdit): Effect {
  const grant = grantOf(edit);
  return async ({ grants }) => {
    await grants.add(grant);
    return { reply: `${qualifiedId(grant)} is on the ${grant.scope} list.` };
  };
}

function grantOf({ account: { channel, accountId }, scope, senderId }: AllowlistEdit): Grant {
  return { channel, accountId, scope, senderId };
}

function admitsByList(account: Account | undefined): boolean {
  return account !== undefined && !account.channel.capabilities.operatorsOnly;
}

function listOf(ids: readonly string[]): string {
  return ids.join(', ') || 'none';
}
