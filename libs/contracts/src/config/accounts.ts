import { z } from 'zod';
import type { AccountSettings } from './account-settings.js';
import type { ChannelSchema } from './channels/channel-schema.js';
import { problemAt } from './config-error.js';
import { mergeLayers, type Path, valueAt } from './document.js';
import type { Config } from './parse-config.js';
import { checkCredentials } from './credentials.js';
import { type PluginChannels, schemaOfChannel } from './plugin-channels.js';
import { accountShape } from './schema/channels.js';
import type { AccountLayer, ChannelConfig } from './schema/channels.js';

const defaultsSchema = z.object(accountShape);

/** Every enabled account. What is wrong with one is added to `problems`. */
export function resolveAccounts(config: Config, plugins: PluginChannels, problems: string[]): AccountSettings[] {
  const channels: Record<string, ChannelConfig | undefined> = {
    ...config.channels,
    webchat: config.channels.webchat ?? {},
  };
  const accounts: AccountSettings[] = [];
  for (const [channel, section] of Object.entries(channels)) {
    if (!section) continue;
    const schema = schemaOfChannel(channel, plugins);
    const { accounts: listed = {}, ...shared } = section;
    const resolve = (accountId: string, own: AccountLayer): AccountSettings =>
      mergeLayers(
        baseAccount(config, channel, accountId),
        schema.defaults,
        foldSpellings(schema, shared),
        foldSpellings(schema, own),
      );

    for (const account of resolveSiblings(schema, listed, resolve)) {
      const { accountId } = account;
      // Turns that belong to no chat pass through webchat's default account. Turned off, it only takes no messages.
      const isBuiltIn = channel === 'webchat' && accountId === 'default';
      if (!isBuiltIn && (shared.enabled === false || !account.enabled)) continue;
      const path = ['channels', channel, ...(Object.hasOwn(listed, accountId) ? ['accounts', accountId] : [])];
      problems.push(...checkCredentials(schema, account, path, accounts), ...checkAccount(schema, account, path));
      accounts.push(account);
    }
  }
  return accounts;
}

/** A channel's own keys are an account too, unless they only hold what its listed accounts share. */
function resolveSiblings(
  { identity, hasOnlyListedAccounts }: ChannelSchema,
  listed: Record<string, AccountLayer>,
  resolve: (accountId: string, own: AccountLayer) => AccountSettings,
): AccountSettings[] {
  const siblings = Object.entries(listed).map(([accountId, own]) => resolve(accountId, own));
  if (Object.hasOwn(listed, 'default') || (hasOnlyListedAccounts && siblings.length > 0)) return siblings;
  const shared = resolve('default', {});
  const isDistinct = (key: string): boolean =>
    valueAt(shared, key) !== undefined && siblings.every((sibling) => valueAt(sibling, key) !== valueAt(shared, key));
  return siblings.length === 0 || !identity || isDistinct(identity.key) ? [shared, ...siblings] : siblings;
}

function baseAccount({ messages, commands }: Config, channel: string, accountId: string): AccountSettings {
  return {
    ...defaultsSchema.parse({}),
    channel,
    accountId,
    historyLimit: messages.groupChat.historyLimit,
    responsePrefix: messages.responsePrefix,
    commands: { native: commands.native },
    previewMode: 'off',
    coalesceSameSenderDms: false,
    debouncesGroups: true,
    defaultCoalesceMinChars: 800,
  };
}

/** Done to each layer by itself, so that an account's older spelling still wins over its channel's newer one. */
function foldSpellings(
  { apiRootAlias }: ChannelSchema,
  { streaming, guilds, channels, dm, ...keys }: AccountLayer,
): object {
  const layer = Object.fromEntries(Object.entries(keys).filter(([key]) => key !== apiRootAlias));
  const older = {
    groups: mergeLayers(guilds, channels),
    dmPolicy: dm?.policy,
    allowFrom: dm?.allowFrom,
    apiRoot: apiRootAlias && valueAt(keys, apiRootAlias),
  };
  return mergeLayers(older, layer, {
    dmPolicy: dm?.enabled === false ? 'disabled' : undefined,
    previewMode: streaming?.mode,
    chunkMode: streaming?.chunkMode,
    blockStreaming: streaming?.block?.enabled,
    blockStreamingCoalesce: streaming?.block?.coalesce,
  });
}

function* checkAccount({ formats = [] }: ChannelSchema, account: AccountSettings, path: Path): Generator<string> {
  if (account.dmPolicy === 'open' && !account.allowFrom.includes('*')) {
    yield problemAt([...path, 'dmPolicy'], '"open" lets anyone use the agent. Confirm it with allowFrom: ["*"].');
  }
  for (const { key, pattern, problem } of formats) {
    const value = valueAt(account, key);
    if (typeof value === 'string' && !pattern.test(value)) yield problemAt([...path, key], problem);
  }
}
