import type { AccountSettings } from './account-settings.js';
import { BUILT_IN_SCHEMAS } from './channels/built-in.js';
import { problemAt } from './config-error.js';
import type { ConfiguredModels } from './models/configured-models.js';
import { unusedParams } from './models/params.js';
import type { Config } from './parse-config.js';
import { everyGroup } from './schema/groups.js';

/** What is valid, and yet probably not what was meant. */
export function* warningsAbout(
  config: Config,
  accounts: readonly AccountSettings[],
  models: ConfiguredModels,
  orphaned: readonly string[],
): Generator<string> {
  const { session, agents } = config;
  for (const path of orphaned)
    yield `${path} is ignored: no loaded plugin has this channel. See \`turnlane plugins list\`.`;
  for (const ref of Object.keys(agents.defaults.models)) {
    if (!models.find(ref)) yield problemAt(['agents', 'defaults', 'models', ref], models.explainUnknown(ref));
  }
  yield* aboutParams(config);
  if (session.dmScope === 'main') {
    yield 'session.dmScope is "main": all direct chats share one session, so each sender can learn what the others said.';
  }
  for (const account of accounts) yield* aboutAccess(account);
}

function* aboutParams({ models, agents }: Config): Generator<string> {
  const providers = Object.values(models.providers);
  const scopes = [agents.defaults, ...agents.list, ...Object.values(agents.entries)];
  const holders = [
    ...providers.flatMap((provider) => [provider, ...provider.models]),
    ...scopes.flatMap((scope) => [scope, ...Object.values(scope.models ?? {})]),
  ];
  const unused = new Set(holders.flatMap((holder) => unusedParams(holder?.params)));
  if (unused.size > 0)
    yield `These params have no effect: ${[...unused].join(', ')}. Put a provider's own fields in params.extra_body.`;
}

function* aboutAccess(account: AccountSettings): Generator<string> {
  const { channel, accountId, allowFrom, groupPolicy, groupAllowFrom, groups } = account;
  const path = ['channels', channel, ...(accountId === 'default' ? [] : ['accounts', accountId])];

  const { ids: shape, openClawLimitsGroupsByAllowFrom } = BUILT_IN_SCHEMAS.get(channel) ?? {};
  const inGroups = everyGroup(groups).flatMap(([id, { users = [] }]) => [id, ...users]);
  const names = [...new Set([...allowFrom, ...(groupAllowFrom ?? []), ...inGroups])].filter(
    (entry) => entry !== '*' && shape?.test(entry.replace(`${channel}:`, '')) === false,
  );
  if (names.length > 0)
    yield problemAt(path, `only ids match, so these never do: ${names.join(', ')}. /whoami shows the ids.`);

  const namesItsSenders = allowFrom.length > 0 && !allowFrom.includes('*');
  const hasOpenGroup =
    groupPolicy === 'allowlist' &&
    !(groupAllowFrom ?? groups['*']?.users) &&
    Object.values(groups).some(({ users, enabled }) => !users && enabled !== false);
  if (namesItsSenders && hasOpenGroup && openClawLimitsGroupsByAllowFrom) {
    const fix = 'Set it to the senders who may, or to ["*"].';
    yield problemAt([...path, 'groupAllowFrom'], `unset, so anyone in a listed group can use the agent. ${fix}`);
  }
}
