import { z } from 'zod';
import type { LaneKind } from './lane.js';
import { mediaRefSchema } from './media.js';
import type { HookKey } from './plugin/hook.js';

export const HOOK_KEYS = [
  'message:received',
  'message:transcribed',
  'message:preprocessed',
  'message:sent',
  'command:new',
  'command:reset',
  'command:stop',
  'conversation:handoff',
] as const satisfies readonly HookKey[];

const hookCallSchema = z.object({
  handlerId: z.string(),
  key: z.enum(HOOK_KEYS),
  sessionKey: z.string().optional(),
  context: z.unknown(),
  /** The handler gets it as a file, at `context.mediaPath`. */
  media: mediaRefSchema.optional(),
});
/** One event, for one handler. Its entry has the event's id. */
export type HookCall = z.infer<typeof hookCallSchema>;

/** Each call has a lane to itself, so none waits for another. */
export const HOOK: LaneKind<HookCall> = {
  name: 'hook',
  schema: hookCallSchema,
  wakeUp: 'stream',
  fedBy: ['inbound', 'session', 'outbound'],
};
