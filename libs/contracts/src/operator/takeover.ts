import { z } from 'zod';
import { MAX_TEXT_LENGTH, routeSchema } from '../message.js';

/** The answer to `PUT /api/takeovers/:sessionKey`, which takes a conversation over. `DELETE` hands it back. */
export const takeoverSchema = z.object({
  sessionKey: z.string(),
  route: routeSchema.describe("The chat that the operator's replies go to."),
  takenAt: z.iso.datetime(),
  endsAt: z.iso.datetime().describe('When the agent takes the conversation back. Each reply puts it off.'),
});
export type Takeover = z.infer<typeof takeoverSchema>;

/** The agent has asked for a person. Taking the conversation over settles it, and so does `DELETE`. */
const handoffRequestSchema = z.object({
  sessionKey: z.string(),
  route: routeSchema,
  reason: z.string().describe("In the model's words."),
  requestedAt: z.iso.datetime(),
});
export type HandoffRequest = z.infer<typeof handoffRequestSchema>;

/** The answer to `GET /api/takeovers`. Both lists are oldest first. */
export const takeoverListSchema = z.object({
  takeovers: z.array(takeoverSchema),
  requests: z.array(handoffRequestSchema),
});
export type TakeoverList = z.infer<typeof takeoverListSchema>;

/** The body of `POST /api/takeovers/:sessionKey/replies`, which answers with the takeover, or 409 if there is none. */
export const operatorReplySchema = z.object({
  text: z.string().max(MAX_TEXT_LENGTH).regex(/\S/, 'must not be empty').describe('Sent exactly as it is.'),
  id: z.uuid().optional().describe('Give the same one when you repeat a request, and the reply is sent once.'),
});
export type OperatorReply = z.infer<typeof operatorReplySchema>;

/** The answer to `DELETE /api/takeovers/:sessionKey`. */
export const handBackSchema = z.object({
  sessionKey: z.string(),
  wasTakenOver: z.boolean().describe('False if there was only a request, which is now dismissed.'),
});
export type HandBack = z.infer<typeof handBackSchema>;
