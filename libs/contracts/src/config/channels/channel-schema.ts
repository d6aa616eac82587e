import type { z } from 'zod';

interface Requirement<Key> {
  /** Any one of them is enough. */
  readonly keys: readonly [Key, ...Key[]];
  /** Follows "missing." in the error. */
  readonly remedy: string;
  /** Required only where this key is set. */
  readonly onlyWith?: Key;
}

/** All that the configuration knows of one channel, whether it is built in or a plugin's. */
export interface ChannelSchema<Shape extends z.ZodRawShape = z.ZodRawShape, Key = string> {
  /** The keys that it has besides those of every channel. */
  readonly keys: Shape;
  /** The key that tells one account from another, and what to call its value. */
  readonly identity?: { readonly key: Key; readonly noun: string };
  readonly requires: readonly Requirement<Key>[];
  /** What the platform demands of a shared key's value, beyond what every channel does. */
  readonly formats?: readonly { readonly key: Key; readonly pattern: RegExp; readonly problem: string }[];
  readonly defaults?: object;
  /** The shape of its ids, where people are apt to write names instead. */
  readonly ids?: RegExp;
  /** One of its own keys that is another spelling of `apiRoot`. */
  readonly apiRootAlias?: Key;
  /** Keys that every channel takes, and that this one has no use for. */
  readonly unusedKeys?: readonly string[];
  /** With no `identity` to go by: whether, once accounts are listed, the channel's own keys are only what they share. */
  readonly hasOnlyListedAccounts?: boolean;
  /** Whether OpenClaw reads `allowFrom` in place of a `groupAllowFrom` that is unset. */
  readonly openClawLimitsGroupsByAllowFrom?: boolean;
}

type KeyOf<Shape> = NoInfer<(keyof Shape & string) | 'apiRoot' | 'webhookUrl' | 'webhookSecret'>;

/** Has the compiler check that a schema's rules name only keys that the channel has. */
export function channelSchema<Shape extends z.ZodRawShape>(
  schema: ChannelSchema<Shape, KeyOf<Shape>>,
): ChannelSchema<Shape> {
  return schema;
}
