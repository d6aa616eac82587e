import type { z } from 'zod';
import type { ChannelSchema } from './channel-schema.js';
import { discord } from './discord.js';
import { http } from './http.js';
import { imessage } from './imessage.js';
import { msteams } from './msteams.js';
import { signal } from './signal.js';
import { slack } from './slack.js';
import { telegram } from './telegram.js';
import { webchat } from './webchat.js';
import { whatsapp } from './whatsapp.js';

/** In the order of the reference page. */
const SCHEMAS = { webchat, telegram, slack, discord, whatsapp, signal, imessage, msteams, http };

export type ChannelName = keyof typeof SCHEMAS;
export type KeysOf<Name extends ChannelName> = z.output<z.ZodObject<(typeof SCHEMAS)[Name]['keys']>>;

export const BUILT_IN_SCHEMAS: ReadonlyMap<string, ChannelSchema> = new Map(Object.entries(SCHEMAS));
export const BUILT_IN_IDS = [...BUILT_IN_SCHEMAS.keys()];

export function isBuiltInChannel(id: PropertyKey | undefined): boolean {
  return BUILT_IN_SCHEMAS.has(String(id));
}
