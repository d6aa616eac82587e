import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, OPERATOR_TOKEN, SERVICES } from '@turnlane/testing';

const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

const spans = [];
const collector = createServer(async (request, response) => {
  for (const { resource, scopeSpans } of (await json(request)).resourceSpans) {
    const service = attributesOf(resource)['service.name'];
    for (const span of scopeSpans.flatMap((scope) => scope.spans))
      spans.push({ ...span, service, attributes: attributesOf(span) });
  }
  response.end('{}');
});

const [ANSWERED, FAILED, UNDELIVERED, DELEGATED, MERGED] = [10, 11, 12, 13, 14];

let cluster;
beforeAll(async () => {
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  cluster = await Cluster.start({
    replicas: SERVICES.map((service) => [service]),
    config: { logging: { level: 'trace' }, commands: { ownerAllowFrom: [`telegram:${DELEGATED}`] } },
    variables: { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}` },
  });

  await cluster.ask(ANSWERED, 'private words');
  cluster.model.answerNext({ status: 400, message: `A fault in the request of ${cluster.model.apiKey}` });
  await cluster.ask(FAILED, 'private words');
  cluster.telegram.faults.fail(403, `Forbidden for ${cluster.telegram.token}`, { chatId: UNDELIVERED });
  await cluster.say(UNDELIVERED, 'private words');
  await cluster.drained();
  cluster.model.answerNext({ tool: 'sessions_spawn', args: { task: 'private words' } });
  await cluster.say(DELEGATED, 'private words');
  await cluster.drained();
  await cluster.configure({ messages: { inbound: { debounceMs: 1000 } } });
  await Promise.all([cluster.say(MERGED, 'private'), cluster.say(MERGED, 'words')]);
  await cluster.drained();
  await Promise.all(cluster.replicas.map(({ url }) => fetch(`${url}/readyz`)));
  // A process exports what it still holds as it stops.
  await cluster.killAll('SIGTERM');
});
afterAll(async () => {
  await cluster.stop();
  collector.close();
});

const roots = () => spans.filter(({ parentSpanId }) => !parentSpanId);
const chatOf = ({ attributes }) => Number(attributes['messaging.message.conversation_id']);

function traceOf(chatId) {
  const { traceId } = roots().find((span) => chatOf(span) === chatId);
  return spans.filter((span) => span.traceId === traceId);
}

const logs = () => cluster.replicas.flatMap(({ program }) => program.lines);

describe('tracing', () => {
  it('follows a message through four processes, in one unbroken trace', () => {
    const trace = traceOf(ANSWERED);
    const ancestry = (span) =>
      span ? [...ancestry(trace.find(({ spanId }) => spanId === span.parentSpanId)), span] : [];
    const path = ancestry(trace.find(({ name }) => name === 'send telegram'));
    expect([...new Set(path.map(({ service }) => service))]).toEqual(SERVICES);
    expect(path[0].name).toBe('receive telegram');
  });

  it('uses the messaging and GenAI attributes', () => {
    expect(traceOf(ANSWERED).map(({ attributes }) => attributes)).toEqual(
      expect.arrayContaining(
        [
          { 'messaging.system': 'telegram', 'messaging.operation.type': 'receive', 'messaging.message.id': '1' },
          { 'messaging.operation.type': 'process', 'messaging.destination.name': 'session' },
          {
            'gen_ai.operation.name': 'chat',
            'gen_ai.request.model': 'main',
            'gen_ai.usage.output_tokens': expect.anything(),
          },
          { 'messaging.system': 'telegram', 'messaging.operation.type': 'send' },
        ].map((attributes) => expect.objectContaining(attributes)),
      ),
    );
  });

  it("holds a tool call, and the subagent's run under the call that spawned it", () => {
    const trace = traceOf(DELEGATED);
    const call = trace.find(({ name }) => name === 'execute_tool sessions_spawn');
    expect(call.attributes).toMatchObject({
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'sessions_spawn',
    });
    expect(trace.find(({ parentSpanId }) => parentSpanId === call.spanId).attributes).toMatchObject({
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.conversation.id': expect.stringContaining('subagent'),
    });
  });

  it('links a turn that merges messages to the trace of each', () => {
    const traceIds = roots().flatMap((span) => (chatOf(span) === MERGED ? span.traceId : []));
    const merging = spans.find(({ links }) => links.length > 0);
    expect([merging, ...merging.links].map(({ traceId }) => traceId).sort()).toEqual(traceIds.sort());
  });

  it('makes no trace but those of messages', () => {
    expect(roots().map(chatOf).sort()).toEqual([ANSWERED, FAILED, UNDELIVERED, DELEGATED, MERGED, MERGED]);
    expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(6);
  });
});

describe('the log', () => {
  it('is JSON lines, and gives a failure the id of its trace', () => {
    expect(logs().map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ level: 'warn', reason: 'run_failed', traceId: traceOf(FAILED)[0].traceId }),
    );
  });
});

it.each([
  ['the log', logs],
  ['a span', () => spans],
])('keeps secrets and message text out of %s', (_, read) => {
  const { telegram, model, stores } = cluster;
  const passwords = Object.values(stores).map(({ url }) => new URL(url).password);
  const hidden = ['private words', telegram.token, telegram.webhookSecret, model.apiKey, OPERATOR_TOKEN, ...passwords];
  const written = JSON.stringify(read());
  expect(hidden.filter((text) => written.includes(text))).toEqual([]);
});
