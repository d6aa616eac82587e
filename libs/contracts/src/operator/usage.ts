import { z } from 'zod';

export const usageQuerySchema = z.object({ days: z.coerce.number().int().min(1).max(366).default(30) });

const figuresSchema = z.object({
  calls: z.number(),
  input: z.number(),
  output: z.number(),
  reasoning: z.number(),
  cached: z.number(),
  cost: z
    .number()
    .nullable()
    .describe("At the prices of the time of each call or, if it had none, at today's. Null if there are none."),
});
export type UsageFigures = z.infer<typeof figuresSchema>;

/** `GET /api/usage?days=30` returns one for each day, agent and model that had a call, oldest first. */
export const usageRowSchema = z.object({
  day: z.iso.date().describe('In UTC.'),
  agentId: z.string(),
  model: z.string(),
  ...figuresSchema.shape,
});
export type UsageRow = z.infer<typeof usageRowSchema>;

export const topUsageQuerySchema = usageQuerySchema.extend({
  by: z.enum(['sender', 'session', 'purpose']).default('sender'),
  limit: z.coerce.number().int().min(1).max(1000).default(20),
});
export type TopUsageQuery = z.infer<typeof topUsageQuerySchema>;

/** `GET /api/usage/top?by=sender` returns one for each of those that used the most tokens, largest first. */
export const topUsageRowSchema = z.object({ name: z.string(), ...figuresSchema.shape });
export type TopUsageRow = z.infer<typeof topUsageRowSchema>;
