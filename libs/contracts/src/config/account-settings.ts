import type { z } from 'zod';
import type { ChannelName, KeysOf } from './channels/built-in.js';
import type { accountShape } from './schema/channels.js';

type AccountKeys = z.output<z.ZodObject<typeof accountShape>>;

/** One account of a channel: its own keys over its channel's, over the global ones, over the defaults. */
export interface AccountSettings extends Readonly<Omit<AccountKeys, 'streaming' | 'guilds' | 'channels' | 'dm'>> {
  readonly channel: string;
  readonly accountId: string;
  readonly historyLimit: number;
  readonly previewMode: 'off' | 'partial' | 'block' | 'progress';
  readonly coalesceSameSenderDms: boolean;
  readonly debouncesGroups: boolean;
  /** Applies when neither this account nor the agent sets `blockStreamingCoalesce.minChars`. */
  readonly defaultCoalesceMinChars: number;
}

/** An account of a built-in channel, with that channel's own keys. */
export type AccountOf<Name extends ChannelName> = AccountSettings & Readonly<KeysOf<Name>>;
