import { setTimeout as sleep } from 'node:timers/promises';
import { costOf, percentiles, sum } from './figures.mjs';
import { cpuUsed, memoryUsedMb } from './usage.mjs';

const QUESTION = 'When does the shop open tomorrow?';
export const REPLY = 'The shop opens at nine.';

/** What a load leaves unsaid. */
const USUAL_LOAD = {
  platform: 'telegram',
  /** The messages of one turn. Each is a request to post, or nothing if the platform has sent it by other means. */
  messages: (platform, chat) => [platform.say(chat, QUESTION)],
  answer: () => REPLY,
  /** The turn ends with a post that holds this. Any other post is a failure, unless the reply comes `inParts`. */
  expected: REPLY,
  inParts: false,
  /** The chats take turns, where they would otherwise all be busy at once. */
  oneAtATime: false,
  /** How much work a turn is. */
  work: [1, 'turn'],
};

/** The numbers of each load's chats start at a multiple of this, so that no two loads share one. */
const CHAT_RANGE = 100_000;
const PATIENCE_SECONDS = 120;
/** Between turns taken one at a time, so that what follows a reply does not delay the next message. */
const REST_MS = 10;

/** Every chat takes `turns` turns, each once the last is answered. Resolves to their times. */
async function play({ model, platforms, post }, load, turns, { signal }) {
  const platform = platforms[load.platform];
  const { conversationOf = platform.conversationOf } = load;
  const chats = Array.from({ length: load.chats }, (_, index) => load.firstChat + index);
  const waiting = new Map();
  const times = [];

  model.answer((request) => {
    // The fake would keep every transcript and recording that it is sent.
    model.requests.length = model.audio.transcriptions.length = 0;
    return load.answer(request);
  });
  platform.fake.onPost = (conversation, text) => {
    if (text.includes(load.expected)) waiting.get(conversation)?.resolve();
    else if (!load.inParts) waiting.get(conversation)?.reject(new Error(`${load.name} got the reply: ${text}`));
  };

  async function send(chat) {
    for (const request of load.messages(platform, chat)) if (request) await post(request);
  }

  async function takeTurn(chat) {
    const reply = Promise.withResolvers();
    waiting.set(conversationOf(chat), reply);
    const startedAt = performance.now();
    await Promise.all([reply.promise, send(chat)]);
    times.push(performance.now() - startedAt);
  }

  async function converse(chat) {
    for (let turn = 0; turn < turns; turn++) await takeTurn(chat);
  }

  async function goRound() {
    for (let turn = 0; turn < turns * chats.length; turn++) {
      await takeTurn(chats[turn % chats.length]);
      await sleep(REST_MS);
    }
  }

  signal.throwIfAborted();
  const cutShort = Promise.withResolvers();
  const interrupt = () => cutShort.reject(signal.reason);
  const giveUp = () =>
    cutShort.reject(
      new Error(
        `${load.name} had ${times.length} of ${load.chats * turns} turns answered after ${PATIENCE_SECONDS} s.`,
      ),
    );
  const timer = setTimeout(giveUp, PATIENCE_SECONDS * 1000);
  signal.addEventListener('abort', interrupt);
  try {
    await Promise.race([load.oneAtATime ? goRound() : Promise.all(chats.map(converse)), cutShort.promise]);
    return times;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', interrupt);
  }
}

/** Plays half of a load's measured turns. Resolves to their times, and to how far each meter moved meanwhile. */
async function measureHalf(stage, load, options) {
  const readMeters = () => ({ ...cpuUsed(), spans: stage.collector?.spans ?? 0, clock: performance.now() });
  await stage.drained?.();
  const before = readMeters();
  const times = await play(stage, load, load.turns / 2, options);
  const moved = Object.entries(readMeters()).map(([meter, reading]) => [meter, reading - before[meter]]);
  return { load, times, ...Object.fromEntries(moved) };
}

function figuresOf(load, halves, { collector }) {
  const times = halves.flatMap((half) => half.times);
  const total = (meter) => sum(halves.map((half) => half[meter]));
  const [product, redis, postgres, spans] = ['product', 'redis', 'postgres', 'spans'].map(
    (meter) => total(meter) / times.length,
  );
  return {
    name: load.name,
    chats: load.chats,
    ...costOf(product + redis + postgres, load.work),
    product,
    redis,
    postgres,
    ...(!load.oneAtATime && { turnsPerSecond: (1000 * times.length) / total('clock') }),
    ...percentiles(times),
    memoryMb: memoryUsedMb(),
    fakesBusy: total('fakes') / total('clock'),
    ...(collector && { spans }),
  };
}

/** Runs a trial's loads on one fresh start of a system, and resolves to a row of figures for each. */
export async function runTrial(system, trial, options) {
  const loads = trial.loads.map((load, index) => ({
    ...USUAL_LOAD,
    name: system.name,
    firstChat: (index + 1) * CHAT_RANGE,
    ...load,
    ...system.smallerLoad,
  }));
  await using started = new AsyncDisposableStack();
  const stage = await system.setStage((part) => started.adopt(part, () => part.stop()), trial, options);
  for (const load of loads) await play(stage, load, load.warmUp, options);
  // There and back, because the code keeps getting warmer and the tables larger, which would favour one end.
  const halves = [];
  for (const load of [...loads, ...loads.toReversed()]) halves.push(await measureHalf(stage, load, options));
  return [...Map.groupBy(halves, ({ load }) => load)].map(([load, own]) => figuresOf(load, own, stage));
}
