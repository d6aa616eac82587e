import type { z } from 'zod';
import type { accountShape, PlatformKeys } from './schema/channels.js';

type AccountKeys = z.output<z.ZodObject<typeof accountShape>>;

/** One account of a channel: its own keys over its channel's, over the global ones, over the defaults. */
export interface AccountSettings extends Readonly<
  Omit<AccountKeys, 'streaming' | 'guilds' | 'channels' | 'dm'> & Omit<PlatformKeys, 'httpUrl' | 'serverUrl'>
> {
  readonly channel: string;
  readonly accountId: string;
  readonly historyLimit: number;
  readonly previewMode: 'off' | 'partial' | 'block' | 'progress';
  readonly coalesceSameSenderDms: boolean;
  readonly debouncesGroups: boolean;
  /** Applies when neither this account nor the agent sets `blockStreamingCoalesce.minChars`. */
  readonly defaultCoalesceMinChars: number;
}
