import type { AccountSettings, Channel } from '@turnlane/contracts';
import { findBuiltIn } from './built-in.js';

const added = new Map<string, Channel<AccountSettings>>();

/** For a plugin's channel, at start-up. Like the plugin's code, it then belongs to the whole process. */
export function addChannel(channel: Channel<AccountSettings>): void {
  added.set(channel.id, channel);
}

export function findChannel(id: string): Channel<AccountSettings> | undefined {
  return findBuiltIn(id) ?? added.get(id);
}

export function opensDirectChats(id: string): boolean {
  return findChannel(id)?.capabilities.opensDirectChats === true;
}
