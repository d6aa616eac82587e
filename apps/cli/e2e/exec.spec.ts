import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, isAlive, withoutEnvelope } from '@turnlane/testing';

// The numbers below 30 are owners, and all but 29 may elevate. 50 is authorised.
const OWNERS = Array.from({ length: 29 }, (_, index) => index + 1);

const mayUnshare = spawnSync('unshare', ['--user', '--map-current-user', 'true']).status === 0;

let cluster, telegram;
beforeAll(async () => {
  cluster = await Cluster.start({
    replicas: [['ingress', 'pipeline-worker', 'dispatcher'], ['agent-runner'], ['agent-runner']],
    config: {
      commands: { ownerAllowFrom: OWNERS.map((id) => `telegram:${id}`), bash: true, bashForegroundMs: 700 },
      channels: { telegram: { allowFrom: ['*', 50] } },
      tools: {
        exec: { security: 'allowlist', allowlist: ['echo', 'printenv'], sandboxCommand: ['env', 'PLACE=sandbox'] },
        elevated: { enabled: true, allowFrom: { telegram: OWNERS.slice(0, -1) } },
      },
    },
  });
  ({ telegram } = cluster);
  // The model runs whatever it is sent, and answers with the result.
  cluster.model.answer(({ messages, lastUserText }) =>
    messages.at(-1).role === 'tool'
      ? ['```\n', messages.at(-1).text.replace(/^Error: /, ''), '\n```']
      : { tool: 'exec', args: { command: withoutEnvelope(lastUserText) } },
  );
});
afterEach(() => cluster.startAll());
afterAll(() => cluster.stop());

const fileOf = (name) => join(cluster.folder, name);
const linesIn = (name) => (existsSync(fileOf(name)) ? readFileSync(fileOf(name), 'utf8').match(/.+/g) : null) ?? [];
const codeOf = (request) => /^Approval (\w+):/.exec(request)[1];
const askApproval = async (chat, command) => codeOf(await cluster.ask(chat, command));
const textIn = (chat, pattern) => telegram.until(() => telegram.texts(chat).find((text) => pattern.test(text)));
const killRunners = (signal) => Promise.all(cluster.running('agent-runner').map((runner) => runner.kill(signal)));

describe('the exec tool', () => {
  it('runs a listed program in the sandbox, for an owner alone', async () => {
    expect(await cluster.ask(1, 'printenv PLACE')).toBe('Exit code 0.\nsandbox');
    expect(await cluster.ask(50, 'printenv PLACE')).toContain('There is no tool named "exec"');
  });

  it('shows a miss exactly, and takes the first answer of an owner', async () => {
    const request = await cluster.ask(2, `echo *a* <b>\u200B >> ${fileOf('denied')}`);
    expect(request).toContain(`in the sandbox?\n\necho *a* <b>⟨U+200B⟩ >> ${fileOf('denied')}\n\n`);
    const code = codeOf(request);
    expect(await cluster.ask(50, `/approve ${code} allow-once`)).toBe('Only an owner may use /approve.');
    expect(await cluster.ask(1, `/approve ${code} yes`)).toMatch(/^Usage/);
    expect(await cluster.ask(1, '/approve nope deny')).toBe('There is no approval with that id.');
    expect(await cluster.ask(1, `/approve ${code} deny`)).toBe(`Approval ${code}: deny.`);
    expect(await cluster.ask(1, `/approve ${code} allow-once`)).toContain('already settled: deny');
    await textIn(2, /^Not run/);
    expect(linesIn('denied')).toEqual([]);
  });

  it("asks the first owner about a heartbeat's command, and not the chat that gets its alerts", async () => {
    const heartbeat = { every: '0m', prompt: 'expr 6 + 1', target: 'telegram', to: 9, isolatedSession: true };
    await Promise.all([cluster.configure({ agents: { defaults: { heartbeat } } }), cluster.ask(9, 'echo hi')]);
    await cluster.operator('POST', 'heartbeat/events', { mode: 'now' });
    await cluster.ask(2, `/approve ${codeOf(await textIn(1, /expr 6 \+ 1/))} allow-once`);
    expect((await telegram.waitForTexts(9, 2))[1]).toBe('Exit code 0.\n7');
  });

  it('remembers allow-always for that command, in that place', async () => {
    await cluster.ask(1, `/approve ${await askApproval(3, 'expr 1 + 1')} allow-always`);
    await textIn(3, /^Exit code 0/);
    expect(await cluster.ask(4, 'expr 1 + 1')).toBe('Exit code 0.\n2');
    expect(await cluster.ask(4, '/elevated on expr 1 + 1')).toContain('directly on a runner?');
    const code = await askApproval(3, 'expr 1 + 2');
    await Promise.all([cluster.ask(3, '/stop'), cluster.ask(4, '/stop')]);
    expect(await cluster.ask(3, `/approve ${code} allow-once`)).toContain('its run is over');
  });

  it('goes by /elevated and /exec, within the configuration', async () => {
    expect(await cluster.ask(29, '/elevated on')).toMatch(/^This needs tools.elevated/);
    expect(await cluster.ask(5, '/elevated on')).toBe('Elevated: on');
    expect(await cluster.ask(5, '/status')).toContain('Elevated: on');
    expect(await cluster.ask(5, 'printenv PLACE DATABASE_URL')).toBe('Exit code 1. No output.');
    expect(await cluster.ask(5, '/exec security=full')).toMatch(/^security=full is looser/);
    expect(await cluster.ask(5, 'pwd /exec ask=off')).toMatch(/^Not run: every program/);
    expect(await cluster.ask(5, '/exec security=deny')).toBe('Exec: host=auto security=deny ask=on-miss');
    expect(await cluster.ask(5, 'echo a')).toContain('There is no tool named "exec"');
  });

  it('does not run what was approved after the policy was tightened', async () => {
    const code = await askApproval(6, 'pwd');
    await cluster.ask(6, '/exec security=deny');
    await cluster.ask(6, `/approve ${code} allow-once`);
    expect(await textIn(6, /^Shell|^Exit/)).toBe('Shell commands are turned off.');
  });

  (mayUnshare ? it : it.skip)(
    "keeps an agent's command from the runner's environment, unless it is elevated",
    async () => {
      await cluster.configure({ tools: { exec: { security: 'full', host: 'gateway' } } });
      const command = `grep -c DATABASE_URL /proc/${cluster.running('agent-runner')[0].program.pid}/environ`;
      expect(await cluster.ask(8, command)).toContain('Permission denied');
      expect(await cluster.ask(8, `/elevated on ${command}`)).toBe('Exit code 0.\n1');
      await cluster.configure({});
    },
  );

  it('kills a command at /stop', async () => {
    await cluster.ask(1, `/approve ${await askApproval(7, `echo $$ > ${fileOf('stopped')}; sleep 60`)} allow-once`);
    const pid = await eventually('the command to start', () => linesIn('stopped')[0]);
    await cluster.ask(7, '/stop');
    await eventually('the command to die', () => !isAlive(pid));
    expect(await cluster.ask(7, 'echo next')).toBe('Exit code 0.\nnext');
  });
});

describe('/bash', () => {
  it('answers with the output, its secrets masked, to those who may elevate', async () => {
    expect(await cluster.ask(10, `! echo ${cluster.model.apiKey} *a*; exit 2`)).toBe('Exit code 2.\n[secret] *a*');
    expect(await cluster.ask(29, '/bash id')).toMatch(/^This needs tools.elevated/);
    expect(await cluster.ask(50, '/bash id')).toBe('Only an owner may use /bash.');
  });

  it('turns a slow command into a job, which holds nothing up and can be polled and stopped', async () => {
    const [, id] = /as job (\w+)/.exec(await cluster.ask(11, '/bash echo begun; sleep 60'));
    expect(await cluster.ask(11, 'echo meanwhile')).toBe('Exit code 0.\nmeanwhile');
    await eventually('the output', async () => (await cluster.ask(11, '!poll')) === `Job ${id}: Still running.\nbegun`);
    expect(await cluster.ask(12, '!poll')).toBe('This session has no job.');
    expect(await cluster.ask(12, `!stop ${id}`)).toBe(`Stopping job ${id}.`);
    expect(await textIn(11, /Stopped/)).toBe(`Job ${id}: Stopped.\nbegun`);
  });
});

describe('when the runners go', () => {
  it('keeps a wait through kill -9, and neither keeps nor repeats a command that had started', async () => {
    const waiting = await askApproval(20, `echo ran >> ${fileOf('waited')}`);
    const slow = `sleep 60 & echo $! >> ${fileOf('started')}; wait`;
    await cluster.ask(1, `/approve ${await askApproval(21, slow)} allow-once`);
    await cluster.ask(22, `/bash ${slow}`);
    await eventually('both commands to start', () => linesIn('started').length === 2);

    await killRunners();
    await eventually('the commands to die', () => !linesIn('started').some(isAlive));
    await cluster.startAll();
    await Promise.all([textIn(21, /^Outcome unknown/), textIn(22, /Outcome unknown/)]);
    await cluster.ask(1, `/approve ${waiting} allow-once`);
    await cluster.drained();

    expect(telegram.texts(20)).toEqual([expect.stringMatching(/^Approval/), 'Exit code 0. No output.']);
    expect([linesIn('waited').length, linesIn('started').length]).toEqual([1, 2]);
  });

  it('hands a wait on at SIGTERM, and refuses it once its time is up', async () => {
    const code = await askApproval(23, 'pwd');
    expect(await killRunners('SIGTERM')).toEqual([0, 0]);
    await cluster.query('UPDATE approvals SET expires_at = now() WHERE code = $1', code);
    await cluster.startAll();
    await cluster.drained();
    expect(telegram.texts(23)).toEqual([expect.stringMatching(/^Approval/), expect.stringMatching(/^Not run/)]);
    expect(await cluster.ask(23, `/approve ${code} allow-once`)).toContain('has expired');
  });
});
