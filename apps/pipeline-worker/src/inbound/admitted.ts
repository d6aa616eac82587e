import { inboundMessageSchema, sessionOverridesSchema } from '@turnlane/contracts';
import { type Subject, subjectOf } from '@turnlane/runtime';
import { z } from 'zod';

/** A message that is let in, routed and no duplicate. A held one is stored in this form. */
export const admittedSchema = z.object({
  /** Its receipt's id, from which the ids of all its effects are derived. */
  id: z.string(),
  trace: z.string().optional(),
  message: inboundMessageSchema,
  agentId: z.string(),
  sessionKey: z.string(),
  isOwner: z.boolean(),
  /** Admitted by name. If false, the sender may have a stored grant all the same, which admission did not need to ask. */
  isNamed: z.boolean(),
  internal: z.literal('compaction').optional(),
  isBatch: z.boolean().optional(),
  overrides: sessionOverridesSchema.optional(),
});
export type Admitted = z.infer<typeof admittedSchema>;

export function about({ id, message, sessionKey }: Admitted): Subject {
  return subjectOf(id, message, sessionKey);
}
