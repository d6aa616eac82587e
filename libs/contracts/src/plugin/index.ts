// What the package exports as `turnlane/plugin`. It holds types alone, so a plugin needs nothing of ours to run.

export type * from '../channel.js';
export type * from '../channel-event.js';
export type { Attachment, ChannelMessage, ChatType, Route } from '../message.js';
export type * from '../webhook.js';
export type * from './api.js';
export type * from './channel.js';
export type * from './command.js';
export type * from './hook.js';
export type * from './tool.js';
