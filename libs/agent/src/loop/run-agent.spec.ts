import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { FakeModel, sampleSettings } from '@turnlane/testing';
import { connectModel } from '../connect.js';
import { runAgent } from './run-agent.js';

const user = (text) => ({ role: 'user', text });
const tool = (name, execute, extra = {}) => ({
  name,
  description: name,
  parameters: {},
  execute: jest.fn(execute),
  ...extra,
});
const counter = (extra) => tool('count', ({ n }) => ({ content: `counted ${n}`, details: { n } }), extra);
const count = (n) => ({ tool: 'count', args: { n }, id: `c${n}` });

describe.each(['openai-completions', 'anthropic-messages'])('runAgent over %s', (api) => {
  let fake;
  let steps;
  let events;
  let inbox;
  let begun;
  beforeEach(async () => {
    fake = await FakeModel.start();
    [steps, events, inbox, begun] = [[], [], [], []];
  });
  afterEach(() => fake.stop());

  const run = async (overrides = {}) =>
    runAgent({
      model: await connectModel(
        sampleSettings({ models: { providers: { fake: fake.provider(api) } } }).model('fake/main'),
      ),
      system: 'Be brief.',
      tools: [],
      journal: {
        nextId: () => `step-${steps.length}`,
        begin: async (id) => void begun.push(id),
        hasBegun: (id) => begun.includes(id),
      },
      endsStep: (error) => error instanceof RangeError,
      mask: (text) => text.replaceAll('hunter2', '[secret]'),
      maxToolRounds: 5,
      earlierRounds: [],
      signal: new AbortController().signal,
      history: [user('go')],
      checkpoint: async (step) => void steps.push(step),
      steering: { waiting: () => inbox.length > 0, take: async () => inbox.splice(0) },
      onEvent: (event) => events.push(event),
      ...overrides,
    });
  const results = () => steps.map(({ message }) => message).filter(({ role }) => role === 'tool');
  const lastPrompt = () => fake.requests.at(-1).messages.map(({ text }) => text);

  it('alternates model and tools until the model answers, with a checkpoint after each step', async () => {
    fake.answerNext(['Counting.', count(1)], 'One.');

    const reply = await run({ tools: [counter()] });

    expect(lastPrompt()).toEqual(['go', 'Counting.', 'counted 1']);
    expect(steps).toMatchObject([
      { message: { text: 'Counting.' }, final: false },
      { message: { toolCallId: 'c1' }, final: false },
      { message: { text: 'One.' }, reply, final: true },
    ]);
    expect(events.map(({ kind }) => kind)).toEqual(['text', 'text_end', 'tool_start', 'tool_end', 'text', 'text_end']);
    expect(events[3].result.details).toEqual({ n: 1 });
  });

  it('answers an unknown tool, bad arguments and an exception with errors, and goes on', async () => {
    const broken = tool('broken', () => Promise.reject(new Error('Disk full.')));
    fake.answerNext([{ tool: 'missing' }, { tool: 'count', args: '{"n":' }, { tool: 'broken' }], 'Sorry.');

    const reply = await run({ tools: [counter(), broken] });

    expect(reply.message.text).toBe('Sorry.');
    expect(results()).toMatchObject([
      { isError: true, text: expect.stringContaining('count, broken') },
      { isError: true, text: expect.stringContaining('JSON') },
      { isError: true, text: 'Disk full.' },
    ]);
  });

  it('lets a running tool finish, skips the rest and takes in a steering message', async () => {
    const steered = tool('count', () => {
      inbox.push(user('stop counting'));
      return { content: 'counted' };
    });
    fake.answerNext([count(1), count(2)]);

    await run({ tools: [steered] });

    expect(steered.execute).toHaveBeenCalledTimes(1);
    expect(lastPrompt().slice(2)).toEqual([
      'counted',
      expect.stringContaining('Skipped'),
      expect.stringContaining('not replied yet'),
      'stop counting',
    ]);
  });

  it.each([
    [true, expect.stringContaining('Outcome unknown'), [3]],
    [false, 'counted 2', [2, 3]],
  ])('resumes at the second of three calls (begun: %s)', async (hasBegun, second, ran) => {
    const counting = counter();
    if (hasBegun) begun.push('step-0');
    const toolCalls = [1, 2, 3].map((n) => ({ id: `c${n}`, name: 'count', arguments: `{"n":${n}}` }));
    const history = [
      user('go'),
      { role: 'assistant', text: '', toolCalls },
      { role: 'tool', toolCallId: 'c1', text: 'kept' },
    ];

    await run({ tools: [counting], history });

    expect(counting.execute.mock.calls.map(([{ n }]) => n)).toEqual(ran);
    expect(lastPrompt().slice(2)).toEqual(['kept', second, 'counted 3']);
  });

  it('does not run the open calls of an earlier turn', async () => {
    const counting = counter({ safeToRepeat: true });
    const aborted = { role: 'assistant', text: '', toolCalls: [{ id: 'c1', name: 'count', arguments: '{}' }] };

    const reply = await run({ tools: [counting], history: [user('go'), aborted, user('hello')] });

    expect(reply.message.text).toBe('re: hello');
    expect(counting.execute).not.toHaveBeenCalled();
  });

  it('ends with a notice, and every call answered, when the rounds run out', async () => {
    const counting = counter();
    fake.answer(() => count(fake.requests.length));

    const reply = await run({ tools: [counting], maxToolRounds: 2 });

    expect(counting.execute).toHaveBeenCalledTimes(2);
    expect(results().map(({ toolCallId }) => toolCallId)).toEqual(['c1', 'c2', 'c3']);
    expect(reply.stopReason).toBe('max_tool_rounds');
    expect(steps.filter(({ final }) => final)).toMatchObject([{ reply }]);
  });

  it.each([
    [2, 1],
    [3, 0],
  ])('resumed in round %i of 2, makes %i more call', async (round, made) => {
    const counting = counter();
    fake.answer(() => count(2));
    const open = { role: 'assistant', text: '', toolCalls: [{ id: 'c1', name: 'count', arguments: '{}' }] };
    const earlierRounds = Array(round).fill({ model: 'fake/main' });

    const reply = await run({ tools: [counting], maxToolRounds: 2, earlierRounds, history: [user('go'), open] });

    expect(counting.execute).toHaveBeenCalledTimes(made);
    expect(reply).toMatchObject({ model: 'fake/main', stopReason: 'max_tool_rounds' });
  });

  it('ends at once on an abort, even if the running tool ignores it', async () => {
    const abort = new AbortController();
    const deaf = tool('count', () => new Promise(() => setImmediate(() => abort.abort('stop'))));
    fake.answerNext([count(1), count(2)]);

    await expect(run({ tools: [deaf], signal: abort.signal })).rejects.toBe('stop');

    expect(deaf.execute.mock.calls).toEqual([[{ n: 1 }, expect.objectContaining({ aborted: true }), 'step-1']]);
    expect(results()).toEqual([]);
  });

  it('notes the beginning only of calls that are unsafe to repeat', async () => {
    fake.answerNext([{ tool: 'look' }, count(1)]);

    await run({ tools: [counter(), tool('look', () => ({ content: 'seen' }), { safeToRepeat: true })] });

    expect(begun).toEqual(['step-2']);
  });

  it('gives the model an error for a tool that hangs, and goes on', async () => {
    const hung = tool('count', () => new Promise(() => {}), { timeoutMs: 10 });
    fake.answerNext(count(1), 'It hung.');

    await run({ tools: [hung] });

    expect(results()).toMatchObject([{ isError: true, text: expect.stringContaining('no answer in 0.01 s') }]);
    expect(hung.execute.mock.calls[0][1].aborted).toBe(true);
  });

  it('stores no result for an error that ends the step', async () => {
    fake.answerNext(count(1));

    await expect(run({ tools: [tool('count', () => Promise.reject(new RangeError('Away')))] })).rejects.toThrow('Away');

    expect(results()).toEqual([]);
  });

  it('stores details, summarises large ones, cuts long content, and sends the provider no details', async () => {
    const large = { content: 'x'.repeat(60_000), details: { private: 'y'.repeat(9000) } };
    const small = { content: 'ok', details: { private: 1 } };
    fake.answerNext([count(1), count(2)]);

    await run({ tools: [tool('count', ({ n }) => (n === 1 ? small : large))] });

    expect(results()).toEqual([
      { role: 'tool', toolCallId: 'c1', text: 'ok', details: small.details },
      expect.objectContaining({ details: { originalBytes: 9014, keys: ['private'] }, persistedDetailsTruncated: true }),
    ]);
    expect(results()[1].text).toMatch(/^x{50000}\n\[Cut/);
    expect(JSON.stringify(fake.requests)).not.toContain('private');
  });

  it('masks secrets in what a tool returns or throws', async () => {
    const leaky = tool('count', ({ n }) =>
      n === 1 ? { content: 'hunter2', details: { key: ['hunter2'] } } : Promise.reject(new Error('Bad key hunter2')),
    );
    fake.answerNext([count(1), count(2)]);

    await run({ tools: [leaky] });

    expect(results()).toMatchObject([
      { text: '[secret]', details: { key: ['[secret]'] } },
      { text: 'Bad key [secret]' },
    ]);
    expect(JSON.stringify(events)).not.toContain('hunter2');
  });

  it('runs no tool whose call could not be checkpointed', async () => {
    const counting = counter();
    fake.answerNext(count(1));

    await expect(run({ tools: [counting], checkpoint: () => Promise.reject(new Error('Fenced')) })).rejects.toThrow(
      'Fenced',
    );

    expect(counting.execute).not.toHaveBeenCalled();
  });
});
