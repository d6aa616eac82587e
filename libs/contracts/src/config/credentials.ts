import type { AccountSettings } from './account-settings.js';
import type { ChannelSchema } from './channels/channel-schema.js';
import { problemAt } from './config-error.js';
import { type Path, valueAt } from './document.js';

/** What the account lacks, and whether it repeats one of its channel's `earlier` accounts. */
export function* checkCredentials(
  { identity, requires }: ChannelSchema,
  account: AccountSettings,
  path: Path,
  earlier: readonly AccountSettings[],
): Generator<string> {
  for (const { keys, remedy, onlyWith } of requires) {
    if (keys.some((key) => valueAt(account, key) !== undefined) || (onlyWith && !valueAt(account, onlyWith))) continue;
    yield problemAt([...path, keys[0]], `${onlyWith ? `required with ${onlyWith}` : 'missing'}. ${remedy}`);
  }
  if (!identity || !valueAt(account, identity.key)) return;
  const { key, noun } = identity;
  const twin = earlier.find(
    (other) => other.channel === account.channel && valueAt(other, key) === valueAt(account, key),
  );
  if (twin)
    yield problemAt([...path, key], `the account "${twin.accountId}" has the same ${noun}. Each needs its own.`);
}
