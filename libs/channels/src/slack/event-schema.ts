import { z } from 'zod';
import { listOf } from '../list-of.js';

// Only the fields that we read.

/** A message's id within its conversation, which is also the time of it. */
export const TS = /^\d{1,11}\.\d{1,9}$/;
const tsSchema = z.string().regex(TS);

const fileSchema = z.object({
  name: z.string().nullish(),
  mimetype: z.string().optional(),
  size: z.number().optional(),
  subtype: z.string().optional(),
  is_external: z.boolean().optional(),
  url_private: z.string().optional(),
});

export const envelopeSchema = z.object({
  type: z.string(),
  challenge: z.string().optional(),
  team_id: z.string().optional(),
  event: z.looseObject({ type: z.string() }).optional(),
});

export const messageSchema = z.object({
  subtype: z.string().optional(),
  channel: z.string(),
  channel_type: z.string().optional(),
  ts: tsSchema,
  thread_ts: tsSchema.optional(),
  parent_user_id: z.string().optional(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  username: z.string().optional(),
  text: z.string().default(''),
  edited: z.object({}).optional(),
  files: listOf(fileSchema).default([]),
});

export const commandSchema = z.object({
  command: z.string(),
  text: z.string().default(''),
  trigger_id: z.string(),
  team_id: z.string().optional(),
  channel_id: z.string(),
  channel_name: z.string().optional(),
  user_id: z.string(),
});

export type SlackMessage = z.infer<typeof messageSchema>;
export type SlackFile = z.infer<typeof fileSchema>;
