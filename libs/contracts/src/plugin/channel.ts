import type { Channel } from '../channel.js';
import type { AccountSettings } from '../config/account-settings.js';
import type { KeyRule } from '../config/plugin-channels.js';
import type { PluginMessage } from './message.js';

export type { AccountSettings, KeyRule };

/** `Keys` are the channel's own settings. `connect` gets them beside those that every account has. */
export interface PluginChannel<Keys = object> extends Channel<AccountSettings & Keys, PluginMessage> {
  /** What `channels.<id>` and its accounts may hold besides the usual keys. Any other key is a configuration error. */
  readonly keys?: Readonly<Record<keyof Keys & string, KeyRule>>;
}
