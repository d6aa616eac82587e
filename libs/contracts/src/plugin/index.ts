// What the package exports as `turnlane/plugin`. It holds types alone, so a plugin needs nothing of ours to run.

import type * as channel from '../channel.js';
import type * as event from '../channel-event.js';
import type * as webhook from '../webhook.js';
import type { PluginMessage } from './message.js';

// For a plugin, these names stand for the forms whose messages have OpenClaw's text fields.
export type ChannelMessage = PluginMessage;
export type ChannelEvent = event.ChannelEvent<PluginMessage>;
export type AcceptEvents = event.AcceptEvents<PluginMessage>;
export type WebhookReceiver = webhook.WebhookReceiver<PluginMessage>;
export type ChannelAdapter = channel.ChannelAdapter<PluginMessage>;
export type Channel<Settings = never> = channel.Channel<Settings, PluginMessage>;

export type * from '../channel.js';
export type { Attachment, ChatType, Route } from '../message.js';
export type * from '../webhook.js';
export type * from './api.js';
export type * from './channel.js';
export type * from './command.js';
export type * from './hook.js';
export type * from './tool.js';
