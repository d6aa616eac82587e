import { z } from 'zod';
import { decisionSchema } from './explanations.js';
import { pageSize, term, time } from './fields.js';

export const sessionKeySchema = term.regex(/^agent:[^:]+:./, 'must be a session key, such as agent:main:main');

const runStateSchema = z.enum(['idle', 'waiting', 'running']);
const sendDefault = z.enum(['allow', 'deny']).nullable();

/** `GET /api/sessions/<key>` */
export const sessionSchema = z.object({
  key: z.string(),
  agentId: z.string(),
  channel: z.string().nullable().describe('Where a person last wrote.'),
  chatType: z.string().nullable(),
  state: runStateSchema,
  turns: z.number().describe('How many messages are running or waiting.'),
  lastActivityAt: time,
  lastSender: z.string().nullable().describe('Who last wrote in its chat, if lately. Never the operator.'),
  preview: z.string().describe('The start of the newest message.'),
  sendDefault,
  overrides: z.record(z.string(), z.unknown()).describe('What commands have set.'),
});
export type Session = z.infer<typeof sessionSchema>;

export const sessionsQuerySchema = z.object({
  search: term.optional().describe('Any part of the key, or a channel.'),
  cursor: term.regex(/^\d{1,14}-\d{1,18}$/, 'must be the `next` of a page').optional(),
  limit: pageSize,
});
export type SessionsQuery = z.infer<typeof sessionsQuerySchema>;

/** `GET /api/sessions`, the most recently active first. */
export const sessionPageSchema = z.object({ sessions: z.array(sessionSchema), next: z.string().nullable() });
export type SessionPage = z.infer<typeof sessionPageSchema>;

/** `PUT /api/sessions/<key>/send-default` takes and returns it. */
export const sendDefaultSchema = z.object({ sendDefault });

/** `DELETE /api/sessions/<key>` */
export const erasureSchema = z.object({ key: z.string(), steps: z.number() });

const userMessageSchema = z.object({
  role: z.literal('user'),
  text: z.string().describe('Without its envelope.'),
  prompt: z.string().describe('As the model read it.'),
  channel: z.string().nullable(),
  messageId: z.string().nullable(),
  sender: z.string().nullable().describe('Null if no person wrote it.'),
  isOperator: z.boolean().optional().describe('An operator sent it to the chat during a takeover.'),
});

const assistantMessageSchema = z.object({
  role: z.literal('assistant'),
  text: z.string().describe('Markdown, without reasoning, reply tags or `NO_REPLY`.'),
  reasoning: z.string(),
  toolCalls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string() })),
});

const toolMessageSchema = z.object({
  role: z.literal('tool'),
  toolCallId: z.string(),
  content: z.string(),
  details: z.unknown().optional(),
  isError: z.boolean(),
});

/** One checkpoint of a run. */
const stepSchema = z.object({
  seq: z.number(),
  at: time,
  runId: z.string(),
  isArchived: z.boolean().describe('From before the last reset.'),
  messages: z.array(z.discriminatedUnion('role', [userMessageSchema, assistantMessageSchema, toolMessageSchema])),
  call: z.object({ model: z.string(), input: z.number(), output: z.number() }).nullable(),
  summary: z.string().nullable().describe('Set if the step was a compaction.'),
  ending: z
    .object({
      outcome: z.enum(['answered', 'interrupted', 'failed']),
      detail: z.string().nullable(),
      durationMs: z.number(),
    })
    .nullable(),
  marks: z.array(decisionSchema).describe("On a run's last step: why its reply was held back or failed."),
});
export type Step = z.infer<typeof stepSchema>;

const seq = z.coerce.number().pipe(z.int32().min(0));

export const transcriptQuerySchema = z.object({
  before: seq.optional().describe('The page that ends before this step. With neither, the newest page.'),
  from: seq.optional().describe('The page that begins with this step.'),
  limit: pageSize,
});
export type TranscriptQuery = z.infer<typeof transcriptQuerySchema>;

/** `GET /api/sessions/<key>/transcript`, oldest first. It is empty for a session that has not begun. */
export const transcriptPageSchema = z.object({
  steps: z.array(stepSchema),
  hasMore: z.boolean().describe('Whether there are more in the direction of reading.'),
});
export type TranscriptPage = z.infer<typeof transcriptPageSchema>;

export const liveQuerySchema = z.object({
  after: seq.optional().describe('The last step that the client has. Unset starts with the newest 50.'),
});

const pendingTurnSchema = z.object({
  channel: z.string(),
  messageId: z.string(),
  sender: z.string(),
  text: z.string(),
});

/** `GET /api/sessions/<key>/live` sends these as server-sent events, each as one line of JSON in `data`. */
export const sessionEventSchema = z.discriminatedUnion('kind', [
  z
    .object({ kind: z.literal('step'), step: stepSchema })
    .describe('A recent step is sent again on connecting and when its marks change, so keep them by `seq`.'),
  z
    .object({
      kind: z.literal('state'),
      state: runStateSchema,
      pending: z.array(pendingTurnSchema).describe('Running or waiting, and not in the transcript yet.'),
      firstSeq: z.number().describe('The steps before this one are erased.'),
    })
    .describe('Sent once the client has caught up, and on each change.'),
  z
    .object({ kind: z.literal('delta'), text: z.string(), reasoning: z.string() })
    .describe('More of the step that is being written.'),
  z.object({ kind: z.literal('clear') }).describe('Drop the deltas so far: they are void, or their step follows.'),
]);
export type SessionEvent = z.infer<typeof sessionEventSchema>;
