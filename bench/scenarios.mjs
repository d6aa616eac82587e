import { setTimeout as sleep } from 'node:timers/promises';
import { pictureOf, recordingOf } from '@turnlane/testing';
import { REPLY } from './driver.mjs';
import { PLATFORMS } from './platforms.mjs';

const DELTAS = 'The **worker** reads each entry in order, and then waits.\n\n'.split(/(?<= )/);
const UNREACHED_PACE = { messages: 1_000_000, perSeconds: 1 };

/** Puts back what a test cluster turns off. Sends are paced too, but at Telegram's own pace nothing else would show. */
const DEFAULT_SETTINGS = {
  agents: { defaults: { typingMode: 'instant' } },
  messages: { queue: { mode: 'steer', debounceMs: 500 } },
  limits: { senderTurnsPerMinute: 30, daily: { sender: { tokens: 2_000_000 } } },
  channels: { telegram: { rateLimit: { account: UNREACHED_PACE, direct: UNREACHED_PACE } } },
};
const SEEING_AND_HEARING = {
  models: { providers: { fake: { models: [{ id: 'main', input: ['text', 'image'] }] } } },
  tools: { media: { models: [{ provider: 'fake', model: 'ear', capabilities: ['audio'] }] } },
};
const ANYONE_COMMANDS = { commands: { allowFrom: { '*': ['*'] } } };

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The model replies only if the work was really done, so that a failure cannot pass for speed. */
const replyIf = (isRight) => (request) =>
  isRight(request) ? REPLY : `Unexpected prompt: ${request.messages.at(-1).text.slice(0, 300)}`;
const replyOnReading = (text) => replyIf(({ messages }) => messages.at(-1).text.includes(text));

/**
 * A scenario is a list of trials. A trial gets a fresh cluster, and each of its loads gives a row of figures.
 * In a load, each of `chats` takes `warmUp` turns and then `turns` measured ones, an even number.
 */
export function trialsAt(scale) {
  const scaled = (size) => Math.ceil(size * scale);
  // Ten times the size takes only about twice as long, because each chat then takes a fifth of the turns.
  const fewer = (turns) => Math.ceil(turns / Math.max(1, scale / 2));
  const sized = (chats, warmUp, turns) => ({ chats, warmUp: fewer(warmUp), turns: 2 * fewer(turns / 2) });
  const manyChats = sized(scaled(200), 10, 16);
  // Where a turn itself grows with the scale, the number of chats does not.
  const heavyTurns = sized(100, 5, 8);

  const longReply = [...repeat(scaled(500) - 1, (index) => DELTAS[index % DELTAS.length]), `\n\n${REPLY}`];
  const toolCalls = repeat(scaled(2), () => ({ tool: 'session_status' }));
  const asides = scaled(4) - 1;
  const filler = (kb) => 'Opening hours. '.repeat(scaled((1000 * kb) / 15));
  const fileTurns = (name, bytes, update, answer) => ({
    name,
    ...sized(50, 4, 6),
    work: [bytes.length / 1000, 'KB'],
    messages: ({ fake, webhook }, chat) => [webhook(update(fake, chat, { bytes }))],
    answer,
  });

  return {
    baseline: [{ hasPeers: true, loads: [manyChats] }],

    latency: [{ hasPeers: true, loads: [{ ...sized(scaled(10), 10, 20), oneAtATime: true }] }],

    defaults: [
      { config: DEFAULT_SETTINGS, isTraced: true, loads: [{ name: 'default settings, traced', ...manyChats }] },
    ],

    clients: [
      ['our own client', 'fake/main', {}],
      ['the library, on Chat Completions', 'fake/main', { fake: { compat: { supportsStore: false } } }],
      ["the library, on Anthropic's API", 'claude/main', {}],
    ].map(([name, model, providers]) => ({
      config: { models: { providers }, agents: { defaults: { model } } },
      loads: [{ name, ...manyChats }],
    })),

    deltas: [
      {
        loads: [
          {
            name: 'long reply',
            ...heavyTurns,
            work: [longReply.length, 'delta'],
            answer: () => longReply,
            inParts: true,
          },
        ],
      },
    ],

    tools: [
      {
        config: ANYONE_COMMANDS,
        loads: [
          {
            name: 'tool calls',
            ...heavyTurns,
            work: [toolCalls.length, 'call'],
            answer: (request) =>
              request.messages.at(-1).role === 'user' ? toolCalls : replyOnReading('fake/main')(request),
          },
        ],
      },
    ],

    groups: [
      {
        config: { channels: { telegram: { groupPolicy: 'open', groups: { '*': { requireMention: true } } } } },
        loads: [
          {
            name: 'group talk, then a mention',
            ...heavyTurns,
            work: [asides + 1, 'message'],
            conversationOf: (chat) => String(-chat),
            messages: ({ fake, webhook }, chat) => [
              ...repeat(asides, (member) => webhook(fake.group(-chat, member + 1, 'Pizza tonight?'))),
              webhook(fake.group(-chat, chat, `@${fake.bot.username} settle it`)),
            ],
            answer: replyOnReading(asides > 0 ? 'Pizza tonight?' : 'settle it'),
          },
        ],
      },
    ],

    commands: [
      {
        config: ANYONE_COMMANDS,
        loads: [
          {
            name: '/status',
            ...sized(scaled(200), 5, 8),
            messages: ({ say }, chat) => [say(chat, '/status')],
            expected: 'fake/main',
          },
        ],
      },
    ],

    media: [
      {
        config: SEEING_AND_HEARING,
        loads: [
          fileTurns(
            'photo',
            pictureOf(filler(100)),
            (fake, chat, file) => fake.photo(chat, 'Look', file),
            replyIf(({ images }) => images.length > 0),
          ),
          fileTurns(
            'voice note',
            Buffer.concat([recordingOf('hello'), Buffer.from(filler(30))]),
            (fake, chat, file) => fake.voice(chat, file),
            replyOnReading('Transcript: hello'),
          ),
          fileTurns(
            'text file',
            Buffer.from(filler(10)),
            (fake, chat, file) => fake.document(chat, file),
            replyOnReading('Opening hours.'),
          ),
        ],
      },
    ],

    channels: [
      {
        loads: ['telegram', ...Object.keys(PLATFORMS)].map((platform) => ({
          name: platform,
          platform,
          ...sized(scaled(100), 3, 6),
        })),
      },
    ],

    'scale-out': [1, 2, 3, 4].map((count) => ({
      runners: { count, concurrency: 10 },
      loads: [
        {
          name: count === 1 ? '1 runner' : `${count} runners`,
          ...sized(scaled(120), 1, 8),
          answer: () => sleep(150, REPLY),
        },
      ],
    })),
  };
}
