import { z } from 'zod';
import { BUILT_IN_IDS, BUILT_IN_SCHEMAS, isBuiltInChannel } from './channels/built-in.js';
import type { ChannelSchema } from './channels/channel-schema.js';
import { didYouMean } from './config-error.js';
import type { Path } from './document.js';
import { accountShape, channel, channels } from './schema/channels.js';
import { configSchema } from './schema/config.js';
import { flag, integer, name, names, secret, section } from './schema/fields.js';

const FIELDS = { string: name, secret, integer: integer(0), boolean: flag, list: names };

/** One of a plugin channel's own keys. A `secret` is a string that is masked, and a `list` holds strings. */
export interface KeyRule {
  readonly type: keyof typeof FIELDS;
  readonly required?: boolean;
}

/** What the configuration has to know of the channels that plugins add. */
export interface PluginChannels {
  readonly loaded: readonly { readonly id: string; readonly keys?: Readonly<Record<string, KeyRule>> }[];
  /** Whether some plugin has not loaded, so that a channel which nobody knows may be its own. */
  readonly mayBeMore: boolean;
}

/** Beside the shared keys: those that resolving an account reads or writes. */
const TAKEN_KEYS = [...Object.keys(accountShape), 'accounts', 'accountId', 'channel', 'httpUrl', 'serverUrl'];

export const pluginChannelIdSchema = z
  .string()
  .regex(/^[a-z][a-z0-9_-]{0,31}$/)
  .refine((id) => !isBuiltInChannel(id), 'A built-in channel has this id');

export const keyRulesSchema = z
  .record(z.string(), z.object({ type: z.object(FIELDS).keyof(), required: z.boolean().optional() }))
  .superRefine((rules, context) => {
    for (const key of TAKEN_KEYS.filter((taken) => Object.hasOwn(rules, taken)))
      context.addIssue({ code: 'custom', path: [key], message: 'Every channel has this key already' });
  });

export function configSchemaWith({ loaded }: PluginChannels): typeof configSchema {
  if (loaded.length === 0) return configSchema;
  const added = loaded.map(({ id, keys }) => [id, channel(schemaOfRules(keys))] as const);
  return configSchema.extend({ channels: section({ ...channels.unwrap().shape, ...Object.fromEntries(added) }) });
}

export function schemaOfChannel(channelId: string, { loaded }: PluginChannels): ChannelSchema {
  return BUILT_IN_SCHEMAS.get(channelId) ?? schemaOfRules(loaded.find(({ id }) => id === channelId)?.keys);
}

function schemaOfRules(keyRules: Readonly<Record<string, KeyRule>> = {}): ChannelSchema {
  const rules = Object.entries(keyRules);
  const remedy = "The channel's plugin needs it.";
  return {
    keys: Object.fromEntries(rules.map(([key, { type }]) => [key, FIELDS[type].optional()])),
    requires: rules.filter(([, { required }]) => required).map(([key]) => ({ keys: [key], remedy })),
    hasOnlyListedAccounts: true,
  };
}

/** A broken plugin must not stop the start, and yet a misspelt built-in channel must. */
export function mayBeOfAbsentPlugin([root, id, ...deeper]: Path, { mayBeMore }: PluginChannels): boolean {
  return mayBeMore && root === 'channels' && deeper.length === 0 && !didYouMean(String(id), BUILT_IN_IDS);
}
