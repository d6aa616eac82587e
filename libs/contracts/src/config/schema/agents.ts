import { z } from 'zod';
import {
  count,
  flag,
  integer,
  mapOf,
  marked,
  modelRef,
  name,
  names,
  onOff,
  overridesOf,
  pattern,
  positive,
  section,
  slug,
  timeZone,
} from './fields.js';
import { heartbeat } from './heartbeat.js';
import { modelParams } from './models.js';
import { replyShape } from './replies.js';
import { ttsShape } from './speech.js';

const modelChoice = z.union([
  modelRef.transform((primary) => ({ primary, fallbacks: [] as string[] })),
  z.object({
    primary: modelRef.optional().describe('The model that answers.'),
    fallbacks: z.array(modelRef).optional().describe('Tried in order when it fails.'),
  }),
]);

const agentDefaultsShape = {
  model: modelChoice.optional().describe('The model. Required with any channel but `webchat`.'),
  models: mapOf(
    z.object({
      alias: name.optional().describe('Short name of the `provider/model` in the key.'),
      params: modelParams
        .optional()
        .describe("[Parameters](models.md#parameters-and-quirks) of that model's requests."),
    }),
  ).default({}),
  params: modelParams.optional().describe("[Parameters](models.md#parameters-and-quirks) of every model's requests."),
  contextTokens: positive.optional().describe("Use no more of any model's window than this."),
  outageTimeoutSeconds: positive.default(3600).describe('How long a turn waits while all of its models are failing.'),
  modelPolicy: section({
    allow: names
      .optional()
      .describe(
        "Patterns of the models that `/model` may pick. Unset is all for an owner, the agent's own for others.",
      ),
  }),
  workspace: name.optional().describe('Directory whose files are imported as the workspace.'),
  userTimezone: timeZone.default('UTC').describe("The user's time zone."),
  timeoutSeconds: count.default(3600).describe('Time allowed for one run. 0 is no limit.'),
  maxToolRounds: positive.default(100).describe('Rounds of tool calls allowed in one run.'),
  maxConcurrent: positive.optional().describe('Runs allowed at once.'),
  thinkingDefault: z
    .enum(['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'adaptive'])
    .optional()
    .describe("Default for `/think`. Unset is the model's own."),
  verboseDefault: z.enum(['off', 'on', 'full']).default('off').describe('Default for `/verbose`.'),
  reasoningDefault: z.enum(['off', 'on', 'stream']).default('off').describe('Default for `/reasoning`.'),
  elevatedDefault: z.enum(['off', 'on', 'ask', 'full']).default('off').describe('Default for `/elevated`.'),
  envelopeTimezone: z
    .union([z.enum(['local', 'user', 'utc']), timeZone])
    .default('local')
    .describe('Zone of the time in the header that the model sees on each message.'),
  envelopeTimestamp: onOff.default('on').describe('Put the time in that header.'),
  envelopeElapsed: onOff.default('on').describe('Put the time since the previous message in that header.'),
  ...replyShape,
  compaction: section({
    enabled: flag.default(true).describe("Summarise old turns when the model's window fills."),
    reserveTokens: count.default(20_000).describe('Room kept free, up to a quarter of the window.'),
    keepRecentTokens: count.default(20_000).describe('Recent history kept whole, up to a quarter of the window.'),
    model: modelRef.optional().describe("Writes the summary. Unset is the session's model."),
    timeoutSeconds: positive.default(180).describe('Time allowed for the summary.'),
  }),
  subagents: section({
    maxConcurrent: positive.default(8).describe('Subagents that may run at once.'),
    maxSpawnDepth: integer(1, 5).default(5).describe('How deep subagents may nest.'),
    maxChildrenPerAgent: integer(1, 20).default(5).describe('Live subagents of one parent.'),
    runTimeoutSeconds: count.default(0).describe('Time allowed for a subagent. 0 is no limit.'),
    model: modelRef.optional().describe("Unset is the parent's model."),
  }),
  heartbeat,
};

const agent = z.object({
  default: flag.optional().describe('This agent answers when no binding matches.'),
  name: name.optional().describe('Used when `identity.name` is unset.'),
  identity: z.object({ name: name.optional().describe("The agent's name. Unset is its id.") }).optional(),
  groupChat: z
    .object({ mentionPatterns: z.array(pattern).optional().describe('Replaces `messages.groupChat.mentionPatterns`.') })
    .optional(),
  tts: z.object(overridesOf(ttsShape)).optional().describe('Any key of `tts`, for this agent.'),
  ...overridesOf(agentDefaultsShape),
});

export const agents = section({
  defaults: section(agentDefaultsShape),
  entries: z
    .record(slug, agent)
    .default({})
    .describe('The agents by id. Each takes any key of `agents.defaults`. Unset is one agent, `main`.'),
  list: marked(z.array(agent.extend({ id: slug })), { repeats: true })
    .default([])
    .describe('Older spelling of `agents.entries`: the same keys, and an `id`.'),
});
