import { z } from 'zod';
import { count, onOff, positive, section } from './fields.js';

const silence = z.enum(['allow', 'disallow']);

export const silentReplyShape = {
  group: silence.default('allow').describe('Whether the agent may stay silent in a group.'),
  internal: silence.default('allow').describe('Whether it may stay silent in a turn that no person started.'),
};

export const coalesceShape = {
  minChars: positive
    .optional()
    .describe('Blocks are merged up to this size. Unset is 800; on Discord, Slack and Signal, 1500.'),
  maxChars: positive.optional().describe("Largest merged block. Unset is the channel's `textChunkLimit`."),
  idleMs: count.default(1000).describe('Pause after which merged blocks are sent. 0 turns merging off.'),
};

/** The keys of an agent that shape its replies. */
export const replyShape = {
  silentReply: section(silentReplyShape),
  blockStreamingDefault: onOff.default('off').describe('Send a reply in blocks while it is written.'),
  blockStreamingBreak: z.enum(['text_end', 'message_end']).default('text_end').describe('When blocks are flushed.'),
  blockStreamingChunk: section({
    minChars: positive.default(800).describe('Smallest block.'),
    maxChars: positive.default(1200).describe('Largest block.'),
    breakPreference: z.enum(['paragraph', 'newline', 'sentence']).default('paragraph').describe('Where a block ends.'),
  }),
  blockStreamingCoalesce: section(coalesceShape),
  humanDelay: section({
    mode: z.enum(['off', 'natural', 'custom']).default('off').describe('Pause between blocks.'),
    minMs: count.default(800).describe('Shortest `custom` pause.'),
    maxMs: count.default(2500).describe('Longest `custom` pause.'),
  }),
  typingMode: z
    .enum(['never', 'instant', 'thinking', 'message'])
    .optional()
    .describe(
      'When the typing indicator starts. Unset is `instant` in direct chats, on a mention and under `message_tool`, else `message`.',
    ),
  typingIntervalSeconds: positive.default(6).describe('How often the indicator is renewed.'),
};
