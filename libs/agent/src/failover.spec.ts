import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { FakeModel } from '@turnlane/testing';
import { connectModel } from './connect.js';
import { retryDelayMs, withFailover } from './failover.js';
import { ModelError } from './model-error.js';

describe('retryDelayMs', () => {
  function waitsFor(error, jitter = 0) {
    const waits = [];
    for (let elapsedMs = 0; ; elapsedMs += waits.at(-1)) {
      const delayMs = retryDelayMs(error, { retries: waits.length, elapsedMs, firstDelayMs: 1000, jitter });
      if (delayMs === undefined) return waits.map((ms) => ms / 1000);
      waits.push(delayMs);
    }
  }

  it.each([
    ['overloaded', undefined, [1, 2, 4, 8, 16, 16, 16, 16]],
    ['rate_limit', 40_000, [40, 40]],
    ['rate_limit', 600_000, []],
    ['unreachable', undefined, [1, 2, 4, 8, 16, 16, 16, 16]],
    ['timeout', undefined, []],
    ['credentials', undefined, []],
    ['billing', undefined, []],
  ])('after %s with Retry-After %s waits %j seconds', (kind, retryAfterMs, seconds) => {
    expect(waitsFor(new ModelError(kind, '', { retryAfterMs }))).toEqual(seconds);
  });

  it('adds up to a quarter in jitter, and still ends within 90 s', () => {
    expect(waitsFor(new ModelError('overloaded', ''), 1)).toEqual([1.25, 2.5, 5, 10, 20, 20, 20]);
  });
});

describe('withFailover', () => {
  let fake;
  let deltas;
  beforeEach(async () => {
    fake = await FakeModel.start();
    deltas = [];
  });
  afterEach(() => fake.stop());

  async function ask(options = {}, signal = new AbortController().signal) {
    const models = await Promise.all([
      connectModel({ ...fake.provider('openai-completions'), ref: 'a/main', id: 'main' }),
      connectModel({ ...fake.provider('anthropic-messages'), ref: 'b/spare', id: 'spare' }),
    ]);
    const request = { system: '', messages: [{ role: 'user', text: 'hi' }], tools: [] };
    const model = withFailover(models, { firstDelayMs: 0.01, ...options });
    return model.respond(request, signal, (delta) => deltas.push(delta.text ?? delta.kind));
  }
  const asked = () => fake.requests.map(({ model }) => model);

  it('retries, and announces a restart only when streamed text is void', async () => {
    fake.answerNext({ status: 503 }, ['Ha', { tear: 'reset' }], { status: 429 }, 'Whole');
    expect(await ask()).toMatchObject({ model: 'a/main', message: { text: 'Whole' } });
    expect(deltas).toEqual(['Ha', 'restart', 'Whole']);
  });

  it.each([
    [500, 9],
    [401, 1],
    [402, 1],
    [404, 1],
  ])('falls back after status %i has been seen %i times', async (status, attempts) => {
    fake.answer(({ model }) => (model === 'main' ? { status } : 'Here.'));
    expect(await ask()).toMatchObject({ model: 'b/spare' });
    expect(asked()).toEqual([...Array(attempts).fill('main'), 'spare']);
  });

  it("throws the first model's error when all fail, and reports each", async () => {
    const kinds = [];
    fake.answerNext({ status: 401 }, { status: 402 });
    await expect(ask({ onFailure: ({ kind }) => kinds.push(kind) })).rejects.toMatchObject({ kind: 'credentials' });
    expect(kinds).toEqual(['credentials', 'billing']);
  });

  it('leaves a prompt that is too long to the caller', async () => {
    fake.answer({ status: 400, type: 'exceed_context_size_error' });
    await expect(ask()).rejects.toMatchObject({ kind: 'context_overflow' });
    expect(asked()).toEqual(['main']);
  });

  it('stops waiting when aborted', async () => {
    const abort = new AbortController();
    fake.answer({ status: 429, headers: { 'retry-after': '89' } });
    const onFailure = () => setImmediate(() => abort.abort('stop'));
    await expect(ask({ onFailure }, abort.signal)).rejects.toBe('stop');
    expect(asked()).toEqual(['main']);
  });
});
