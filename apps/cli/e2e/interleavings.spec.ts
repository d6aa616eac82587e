import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Cluster } from '@turnlane/testing';
import * as fc from 'fast-check';

const SEED = 20_270_102;
const CHATS = 40;

let cluster;
beforeAll(async () => {
  cluster = await Cluster.inProcess({ config: { commands: { allowFrom: { '*': ['*'] } } } });
});
afterAll(() => cluster.stop());

const queueCommand = fc
  .tuple(
    fc.constantFrom('steer', 'followup', 'collect', 'interrupt'),
    fc.constantFrom(1, 2, 20),
    fc.constantFrom('summarize', 'old', 'new'),
    fc.constantFrom(0, 30),
  )
  .map(([mode, cap, drop, ms]) => `/queue ${mode} cap:${cap} drop:${drop} debounce:${ms}`);

const action = fc.oneof(
  { weight: 10, arbitrary: fc.constant({ kind: 'message' }) },
  { weight: 1, arbitrary: fc.constant({ kind: 'redelivery' }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('command'), text: queueCommand }) },
  {
    weight: 2,
    arbitrary: fc.record({ kind: fc.constant('command'), text: fc.constantFrom('/stop', '/reset', '/status') }),
  },
  {
    weight: 5,
    arbitrary: fc.record({
      kind: fc.constant('ending'),
      how: fc.constantFrom('answer', 'answer', 'tool', 'silence', 'failure'),
    }),
  },
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('pause'), ms: fc.integer({ min: 1, max: 80 }) }) },
);
const scripts = fc.array(action, { minLength: 15, maxLength: 30, size: 'max' });

/** Each chat's model calls wait until its script ends them. An answer names every message since the last answer. */
function scriptModel() {
  const open = new Map();
  let isOver = false;
  cluster.model.answer(async ({ messages }) => {
    const since = messages.slice(
      messages.findLastIndex(({ role, text }) => role === 'assistant' && /^(m|NO_)/.test(text)) + 1,
    );
    const markers = since
      .filter(({ role }) => role === 'user')
      .flatMap(({ text }) => text.match(/(?<= UTC\] |^)m\d+x\d+/gm) ?? []);
    const how = isOver ? 'answer' : await new Promise((resolve) => open.set(Number(/\d+/.exec(markers[0])), resolve));
    return { answer: markers.join(' '), tool: { tool: 'nothing' }, silence: 'NO_REPLY', failure: { status: 400 } }[how];
  });
  const endAll = () => {
    isOver = true;
    open.forEach((end) => end('answer'));
  };
  return { end: (chat, how) => open.get(chat)?.(how), endAll };
}

/** Resolves to the ids of the chat's ordinary messages. */
async function play(chat, script, model) {
  const sent = [];
  for (const { kind, text, how, ms } of script) {
    if (kind === 'command') await cluster.say(chat, text);
    if (kind === 'ending') model.end(chat, how);
    if (kind === 'pause') await sleep(ms);
    if (kind === 'redelivery' && sent.length > 0) await cluster.deliver(sent.at(-1));
    if (kind !== 'message') continue;
    const update = cluster.telegram.direct(chat, '');
    update.message.text = `m${chat}x${update.message.message_id}`;
    sent.push(update);
    expect(await cluster.deliver(update)).toBe(200);
  }
  return sent.map(({ message }) => String(message.message_id));
}

/** Why a message has no answer. Being merged into another counts only if that one has such a reason. */
function explanation(id, decisions) {
  const own = decisions.filter(({ message_id }) => message_id === id);
  const final = own.find(({ reason }) => ['aborted', 'queue_dropped', 'run_failed', 'silent_reply'].includes(reason));
  const merged = own.find(({ reason }) => reason === 'debounced' || reason === 'queued');
  return final?.reason ?? (merged && explanation(/\d+/.exec(merged.detail)[0], decisions));
}

it.each([0, 40])(
  'with a debounce of %d ms, every message is answered once and in order, or has a reason',
  async (debounceMs) => {
    await cluster.configure({ messages: { inbound: { debounceMs } } });
    const model = scriptModel();
    const sampled = await fc.sample(scripts, { seed: SEED + debounceMs, numRuns: CHATS });
    const chats = sampled.map((script, i) => ({ id: 1000 * (debounceMs + 1) + i, script }));
    const sent = await Promise.all(chats.map(({ id, script }) => play(id, script, model)));
    model.endAll();
    await cluster.drained();

    const seen = new Set();
    for (const [index, { id, script }] of chats.entries()) {
      const answered = cluster.telegram
        .texts(id)
        .flatMap((text) => [...text.matchAll(/m\d+x(\d+)/g)].map(([, messageId]) => messageId));
      const decisions = await cluster.decisions(id);
      const fates = sent[index].map((messageId) =>
        answered.includes(messageId) ? 'answered' : explanation(messageId, decisions),
      );
      const unexplained = sent[index].filter((_, i) => !fates[i]);
      const onceInOrder = sent[index].filter((messageId) => answered.includes(messageId));
      expect({ script, answered, unexplained }).toEqual({ script, answered: onceInOrder, unexplained: [] });
      for (const fate of fates) seen.add(fate);
    }
    expect([...seen]).toEqual(expect.arrayContaining(['answered', 'aborted', 'queue_dropped']));
    expect(await cluster.query('SELECT FROM dead_letters')).toEqual([]);
  },
);
