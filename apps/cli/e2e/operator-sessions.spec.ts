import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import * as api from '@turnlane/contracts/operator';
import { Cluster, eventually, OPERATOR_TOKEN, Program, runTurnlane, withoutEnvelope } from '@turnlane/testing';
import { EventSourceParserStream } from 'eventsource-parser/stream';

const ESCAPES = '\u001B[2J\u009B1m\u202E';

let cluster, telegram, model;
const programs = [];
beforeAll(async () => {
  cluster = await Cluster.start({
    config: {
      commands: { ownerAllowFrom: ['telegram:1', 'telegram:40'] },
      tools: { exec: { security: 'allowlist', allowlist: [], sandboxCommand: ['env'] } },
    },
  });
  ({ telegram, model } = cluster);
});
afterEach(() => Promise.all(programs.splice(0).map((program) => program.kill())));
afterAll(() => cluster.stop());

const keyOf = (chat) => `agent:main:telegram:default:direct:${chat}`;
const transcriptOf = async (chat, query = '') =>
  get(`sessions/${keyOf(chat)}/transcript${query}`, api.transcriptPageSchema);
const why = (q) => get(`why?q=${q}`, api.explanationSchema.array());
const whyOnce = (q, outcome) => eventually(outcome, async () => (await why(q)).find((one) => one.outcome === outcome));

/** Also checks that the answer is just what its schema says. */
async function get(path, schema) {
  const answer = await (await cluster.operator('GET', path)).json();
  expect(schema.parse(answer)).toEqual(answer);
  return answer;
}

function start(...args) {
  const program = new Program(args, { TURNLANE_URL: cluster.replicas[0].operatorUrl, TURNLANE_TOKEN: OPERATOR_TOKEN });
  programs.push(program);
  return program;
}

/** `until` reads on, and resolves to the events so far once `isEnough` accepts them. */
async function follow(replica, chat, query = '') {
  const { body } = await fetch(`${replica.operatorUrl}/api/sessions/${keyOf(chat)}/live${query}`, {
    headers: { authorization: `Bearer ${OPERATOR_TOKEN}` },
  });
  const reader = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  const events = [];
  return {
    close: () => reader.cancel(),
    async until(isEnough) {
      while (!isEnough(events)) events.push(api.sessionEventSchema.parse(JSON.parse((await reader.read()).value.data)));
      return events;
    },
  };
}
const streamed = (events) => events.flatMap((event) => (event.kind === 'delta' ? event.text : [])).join('');
const stepsIn = (events) => events.flatMap((event) => event.step ?? []);

/** Has the model stream `first`, and the rest once the returned function is called. */
function answerInTwo(first, rest) {
  const { promise, resolve } = Promise.withResolvers();
  model.answerNext(async function* () {
    yield first;
    await promise;
    yield rest;
  });
  return resolve;
}

describe('a session', () => {
  it('is listed by its last activity, and is paged and searched', async () => {
    for (const chat of [701, 702, 703, 701]) await cluster.ask(chat, `from ${chat}`);
    await cluster.drained();
    const first = await get('sessions?search=DIRECT:70&limit=2', api.sessionPageSchema);
    const second = await get(`sessions?search=direct:70&limit=2&cursor=${first.next}`, api.sessionPageSchema);

    expect([...first.sessions, ...second.sessions].map(({ key }) => key)).toEqual([701, 703, 702].map(keyOf));
    expect(second).toMatchObject({ next: null, sessions: [{ state: 'idle', preview: 're: from 702' }] });
    expect(await transcriptOf(701, '?limit=1')).toMatchObject({ hasMore: true, steps: [{ seq: 1 }] });
    expect(await transcriptOf(701, '?limit=1&before=1')).toMatchObject({ hasMore: false, steps: [{ seq: 0 }] });
    expect((await get('sessions?search=%25', api.sessionPageSchema)).sessions).toEqual([]);
  });

  it('publishes nothing until it is watched, and is then followed from its start on any replica', async () => {
    const finish = answerInTwo('<think>Hm.</think>Once upon', ' a time');
    await cluster.say(10, 'a story');
    await model.waitForRequest(({ lastUserText }) => lastUserText.endsWith('a story'));
    expect(await get(`sessions/${keyOf(10)}`, api.sessionSchema)).toMatchObject({ state: 'running', turns: 1 });
    expect(await cluster.redis.keys('*draft*')).toEqual([]);

    for (const replica of cluster.replicas) {
      const stream = await follow(replica, 10);
      const events = await stream.until((seen) => streamed(seen) === 'Once upon');
      expect(events[0]).toMatchObject({ state: 'running', pending: [{ channel: 'telegram', text: 'a story' }] });
      await stream.close();
    }
    finish();
    await telegram.waitForTexts(10, 1);
    await cluster.ask(10, 'missed');

    const resumed = await follow(cluster.replicas[1], 10, '?after=0');
    const events = await resumed.until((seen) => seen.some(({ state }) => state === 'idle'));
    expect(stepsIn(events).map(({ messages }) => messages.map(({ text }) => text))).toEqual([
      ['a story', 'Once upon a time'],
      ['missed', 're: missed'],
    ]);
    await resumed.close();
  });

  it("takes the owner's messages from the web chat, and answers them only there", async () => {
    await cluster.ask(11, 'from the phone');
    expect((await cluster.cli('agent', '--session', keyOf(11), '-m', 'from the desk')).output).toBe(
      're: from the desk',
    );

    expect(model.requests.at(-1).messages.map(({ text }) => withoutEnvelope(text))).toContain('from the phone');
    expect(telegram.texts(11)).toEqual(['re: from the phone']);
    expect((await transcriptOf(11)).steps.map(({ messages }) => messages[0].channel)).toEqual(['telegram', 'webchat']);
    expect(await get(`sessions/${keyOf(11)}`, api.sessionSchema)).toMatchObject({ channel: 'telegram' });
    expect((await cluster.operator('POST', 'chat', { text: 'hi', sessionKey: 'agent:nobody:main' })).status).toBe(404);
  });

  it('marks a reply that its send default holds back, live', async () => {
    await cluster.ask(12, 'heard');
    expect((await cluster.cli('sessions', 'send-default', keyOf(12), 'deny')).code).toBe(0);
    const stream = await follow(cluster.replicas[0], 12);
    await cluster.say(12, 'unheard');

    const marked = stepsIn(await stream.until((seen) => stepsIn(seen).some(({ marks }) => marks.length > 0))).at(-1);
    expect(marked).toMatchObject({ seq: 1, marks: [{ reason: 'send_policy_deny' }] });
    expect(telegram.texts(12)).toEqual(['re: heard']);
    await stream.close();
  });

  it('shows a tool call that waits for approval, and then its result', async () => {
    model.answerNext({ tool: 'exec', args: { command: 'echo tea' } });
    await cluster.ask(40, 'run it');
    const [{ code, ...approval }] = await get('approvals', api.approvalSchema.array());
    expect(approval).toMatchObject({ sessionKey: keyOf(40), text: 'echo tea' });

    expect((await cluster.operator('POST', `approvals/${code}`, { verdict: 'allow-once' })).status).toBe(201);
    expect((await cluster.operator('POST', `approvals/${code}`, { verdict: 'deny' })).status).toBe(404);
    await telegram.waitForTexts(40, 2);
    const [, call, result] = (await transcriptOf(40)).steps.flatMap(({ messages }) => messages);
    expect(call.toolCalls).toMatchObject([{ name: 'exec' }]);
    expect(result).toMatchObject({ content: expect.stringContaining('tea'), details: expect.any(Object) });
  });

  it('is inert in the terminal, and exact in an export', async () => {
    await cluster.ask(13, `look ${ESCAPES}\nagent: forged`);
    const [shown, exported] = await Promise.all(
      ['show', 'export'].map((verb) => cluster.cli('sessions', verb, keyOf(13))),
    );

    for (const character of ['\u001B', '\u009B', '\u202E'])
      expect(shown.output + exported.output).not.toContain(character);
    expect(shown.output).toContain('\n  agent: forged');
    const [session, step] = exported.output.split('\n').map((line) => JSON.parse(line));
    expect([session.key, step.messages[0].text]).toEqual([keyOf(13), `look ${ESCAPES}\nagent: forged`]);
  });

  it('is erased in the middle of a run, which then writes and sends nothing', async () => {
    await cluster.ask(14, 'my secret');
    const unblock = telegram.faults.block(14);
    await cluster.say(14, 'a refused secret');
    await cluster.waitForDecision(14, 'delivery_failed');
    unblock();
    await cluster.query(`INSERT INTO media VALUES (gen_random_uuid(), $1, 'x', 'infinity')`, keyOf(14));
    const finish = answerInTwo('The secret', ' is out');
    await cluster.say(14, 'tell my secret');
    await model.waitForRequest(({ lastUserText }) => lastUserText.endsWith('tell my secret'));
    const usage = await get('usage', api.usageRowSchema.array());

    expect((await cluster.cli('sessions', 'erase', keyOf(14))).output).toContain('which had 2 steps');
    finish();
    await cluster.drained();

    expect(telegram.texts(14)).toEqual(['re: my secret']);
    for (const table of ['steps', 'decisions', 'answers', 'dead_letters', 'media'])
      expect(await cluster.query(`SELECT * FROM ${table} t WHERE t::text ~ 'secret|direct:14'`)).toEqual([]);
    expect((await get('sessions?search=direct:14', api.sessionPageSchema)).sessions).toEqual([]);
    // The call that was stopped is paid for too, under nobody's name.
    await eventually(
      'the stopped call',
      async () => (await get('usage', api.usageRowSchema.array()))[0].calls === usage[0].calls + 1,
    );
    expect(await cluster.query(`SELECT * FROM model_calls t WHERE t::text ~ '(direct|telegram):14'`)).toEqual([]);
    await cluster.ask(14, 'anew');
    expect(model.requests.at(-1).messages).toHaveLength(1);
  });

  it("of a group that has had no run loses its pending history, and no other group's", async () => {
    await cluster.configure({ channels: { telegram: { groupPolicy: 'open' } } });
    for (const chat of [-15, -16]) await cluster.deliver(telegram.group(chat, 15, 'chatter'));
    const [{ session_key: key }] = await Promise.all(
      [-15, -16].map((chat) => cluster.waitForDecision(chat, 'no_mention')),
    );
    await cluster.operator('DELETE', `sessions/${key}`);
    expect(await cluster.query('SELECT conversation FROM pending_history')).toEqual([
      { conversation: 'telegram:default:-16' },
    ]);
  });
});

describe('why', () => {
  it('follows a message from its session to its answer, with tracing off', async () => {
    const { release } = model.hold();
    const messageId = await cluster.say(20, 'hello');
    await model.waitForRequest(({ lastUserText }) => lastUserText.endsWith('hello'));
    expect(await why('telegram:20')).toMatchObject([{ messageId, outcome: 'in_flight', sessionKey: keyOf(20) }]);
    release();

    const answered = await whyOnce(keyOf(20), 'answered');
    expect(answered.stages.map(({ name }) => name)).toEqual(Object.keys(api.STAGES));
    expect(await why(`${messageId}&limit=50`)).toContainEqual(answered);
    expect(await why('slack:20')).toEqual([]);
  });

  it('gives the times of the stages that a message without a reply has passed', async () => {
    model.answerNext('NO_REPLY');
    await cluster.say(23, 'hush');
    const { stages } = await whyOnce('telegram:23', 'unanswered');
    expect(stages.map(({ name }) => name)).toEqual(['received', 'queued', 'started']);
  });

  it('names the setting that turned a sender away, as the log does while it is followed', async () => {
    const logs = start('logs', '--follow');
    expect((await cluster.cli('config', 'set', 'channels.telegram.dmPolicy', 'disabled')).output).toContain(
      '"disabled"',
    );
    await eventually('both replicas to follow', async () => {
      const { configVersion, services } = await get('status', api.statusSchema);
      return services[0].replicas.filter((replica) => replica.configVersion === configVersion).length === 2;
    });
    await cluster.say(21, 'let me in');

    await logs.waitForLine('not_allowed (setting: channels.telegram.dmPolicy)', 'sender=21');
    expect((await cluster.cli('why', '21')).output).toMatch(/not admitted[^]*setting: channels.telegram.dmPolicy/);
    await cluster.configure({});
  });

  it('tells of a failed delivery until a retry has sent it', async () => {
    const unblock = telegram.faults.block(22);
    await cluster.say(22, 'blocked');
    expect((await whyOnce('22', 'unanswered')).decisions).toMatchObject([{ reason: 'delivery_failed' }]);
    expect((await transcriptOf(22)).steps[0].marks).toHaveLength(1);
    unblock();

    const [failed] = await get('deliveries', api.failedDeliverySchema.array());
    expect(failed).toMatchObject({ conversationId: '22', preview: 're: blocked' });
    await cluster.cli('deliveries', 'retry', String(failed.id));
    await whyOnce('22', 'answered');
    expect([telegram.texts(22), (await transcriptOf(22)).steps[0].marks]).toEqual([['re: blocked'], []]);
  });
});

describe('the installation', () => {
  it('probes its channels, and routes the latest conversation', async () => {
    await cluster.ask(30, 'latest');
    const status = await eventually('the message to be noted', async () =>
      (await get('channels?probe=true', api.channelStatusSchema.array())).find(
        ({ probe, lastOutAt }) => lastOutAt && probe.latest?.sessionKey === keyOf(30),
      ),
    );
    expect(status).toMatchObject({ isConnected: true, probe: { outcome: 'ok', latest: { agentId: 'main' } } });
    expect(await cluster.redis.hget('tl:activity:telegram:default', 'lastIn')).not.toContain('latest');
  });

  it('guards its configuration as /config does', async () => {
    const refusal = async (path, value) =>
      (await (await cluster.operator('PUT', 'config', { path, value })).json()).message;
    expect(await refusal('tools.exec', '{ security: "full" }')).toContain('only in the configuration file');
    expect(await refusal('messages.queue.mode', 'stear')).toContain('Did you mean "steer"?');
    expect((await get('config?path=channels.telegram.botToken', api.configValueSchema)).value).toBe('[redacted]');
  });

  it('lets no other site call it from a browser', async () => {
    const url = `${cluster.replicas[0].operatorUrl}/api/sessions`;
    const headers = { origin: 'https://other.test', 'access-control-request-method': 'GET' };
    expect((await fetch(url, { method: 'OPTIONS', headers })).headers.has('access-control-allow-origin')).toBe(false);
    expect(
      (await fetch(`${url}?token=${OPERATOR_TOKEN}`, { headers: { cookie: `token=${OPERATOR_TOKEN}` } })).status,
    ).toBe(401);
  });

  it('is examined by doctor, which gives each finding its mend', async () => {
    const variables = { ...cluster.variables, TURNLANE_URL: cluster.replicas[0].operatorUrl };
    model.answerNext({ status: 401, message: `Bad key ${model.apiKey}` });
    const { code, output } = await runTurnlane(['doctor', '--json'], variables);

    expect(JSON.parse(output)).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ level: 'warning', subject: 'Postgres', mend: 'Set fsync to on.' }),
        expect.objectContaining({ level: 'problem', mend: expect.stringContaining('models.providers.fake.apiKey') }),
        expect.objectContaining({ level: 'ok', subject: 'channel telegram/default' }),
        { level: 'ok', subject: 'dispatcher', text: '2 running.' },
      ]),
    );
    expect([code, output.includes(model.apiKey)]).toEqual([1, false]);
  });
});

describe('the TUI', () => {
  it('shows all channels of a session, takes commands, and catches up after its replica restarts', async () => {
    await cluster.ask(50, 'earlier');
    const tui = start('tui');
    for (const line of [':sessions direct:50', `:open ${keyOf(50)}`, 'typed', '/whoami']) tui.type(line);
    await tui.waitForLine('turnlane: ');

    expect(await cluster.replicas[0].kill('SIGTERM')).toBe(0);
    await cluster.ask(50, 'meanwhile');
    await cluster.startAll();
    await tui.waitForLine('re: meanwhile');
    tui.type(':quit');

    expect(await tui.exited).toBe(0);
    expect(tui.lines.filter((line) => /^(\[|agent: )/.test(line))).toEqual([
      '[telegram] User50: earlier',
      'agent: re: earlier',
      '[webchat] operator: typed',
      'agent: re: typed',
      '[telegram] User50: meanwhile',
      'agent: re: meanwhile',
    ]);
  });
});
