import type { ChannelMessage } from '../message.js';

/** A message as a plugin's adapter hands it over. The text fields carry OpenClaw's names, and any one is enough. */
export interface PluginMessage extends Omit<ChannelMessage, 'text' | 'textForAgent' | 'isWrapped'> {
  /** What the model reads. If unset: `CommandBody`, then `RawBody`, then `Body`. */
  BodyForAgent?: string;
  /** The sender's own text. If unset: `CommandBody`, then `RawBody`, then `Body`. */
  BodyForCommands?: string;
  CommandBody?: string;
  RawBody?: string;
  /** The combined prompt. If it wraps the sender's text and `BodyForAgent` is unset, the model reads it as it is. */
  Body?: string;
}
