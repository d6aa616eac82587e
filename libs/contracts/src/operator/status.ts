import { z } from 'zod';
import { time } from './fields.js';

export const SERVICE_NAMES = ['ingress', 'pipeline-worker', 'agent-runner', 'dispatcher'] as const;

const replicaSchema = z.object({
  id: z.string(),
  services: z.array(z.string()),
  host: z.string(),
  pid: z.number(),
  configVersion: z.number(),
  startedAt: time,
});
export type Replica = z.infer<typeof replicaSchema>;

const laneStatusSchema = z.object({
  name: z.string(),
  backlog: z.number().describe('How many conversations or sessions have unfinished work there.'),
  oldestMs: z.number().nullable().describe('The age of the oldest unfinished entry.'),
});

const modelStatusSchema = z.object({
  model: z.string(),
  state: z.enum(['failing', 'recovering']).describe('A model is failing until a call to it has succeeded.'),
  cause: z.string().describe('Such as `credentials`, `billing`, `rate_limit`, `overloaded` or `unreachable`.'),
  detail: z.string().describe("The provider's own words."),
  since: time,
  retryAt: time.nullable().describe('From when the next turn may try it.'),
});
export type ModelStatus = z.infer<typeof modelStatusSchema>;

/** `GET /api/status` */
export const statusSchema = z.object({
  configVersion: z.number().describe('Of the stored changes. 0 is the file alone.'),
  services: z.array(z.object({ name: z.enum(SERVICE_NAMES), replicas: z.array(replicaSchema) })),
  lanes: z.array(laneStatusSchema),
  models: z.array(modelStatusSchema).describe('Only those that are in trouble.'),
});
export type Status = z.infer<typeof statusSchema>;

const latencySchema = z.object({ p50: z.number(), p95: z.number() }).nullable();

/** `GET /api/status/history` returns the last hour of these, oldest first. */
export const sampleSchema = z.object({
  at: time,
  backlog: z.record(z.string(), z.number()).describe('By lane.'),
  replies: z.number().describe('Sent since the sample before.'),
  latencyMs: z.object({
    inbound: latencySchema.describe('From receipt to the session, debounce included.'),
    queue: latencySchema.describe('Waiting in the session.'),
    run: latencySchema,
    outbound: latencySchema.describe('From the finished reply to its last part being sent.'),
    total: latencySchema,
  }),
});
export type Sample = z.infer<typeof sampleSchema>;

export const channelsQuerySchema = z.object({ probe: z.stringbool().default(false) });

/** `GET /api/channels?probe=true` returns one for each account. */
export const channelStatusSchema = z.object({
  channel: z.string(),
  accountId: z.string(),
  label: z.string(),
  isConnected: z.boolean().describe('An ingress runs, and the account is not failing to receive.'),
  lastInAt: time.nullable(),
  lastOutAt: time.nullable(),
  lastError: z.object({ at: time, message: z.string() }).nullable(),
  probe: z
    .object({
      outcome: z.enum(['ok', 'failed', 'unsupported']),
      detail: z.string().describe("The bot's name on the platform, or the cause of the failure."),
      latest: z.object({ conversationId: z.string(), agentId: z.string(), sessionKey: z.string() }).nullable(),
    })
    .optional(),
});
export type ChannelStatus = z.infer<typeof channelStatusSchema>;
