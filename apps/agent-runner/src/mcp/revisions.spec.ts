import { once } from 'node:events';
import { createServer } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { createMcpHandler, McpServer as SdkServer } from '@modelcontextprotocol/server';
import { eventually, FakeMcp } from '@turnlane/testing';
import { McpServer } from './mcp-server.js';

let server;
afterEach(() => server.close());

const log = { debug: jest.fn(), info: jest.fn(), warn: jest.fn() };
const call = async (name) => (await server.call(name, { key: 'a' }, new AbortController().signal)).content[0].text;
const names = () => server.tools.map(({ name }) => name);
const revision = () => log.info.mock.lastCall[0].revision;
const listed = (name) => eventually(name, () => names().includes(name));
/** Each turn revives its servers. */
const listedAfterTurns = (name) => eventually(name, () => (server.revive(), names().includes(name)));

describe('over stdio', () => {
  const ONLY_NEW = `
    const { McpServer } = require('@modelcontextprotocol/server');
    require('@modelcontextprotocol/server/stdio').serveStdio(() => {
      const server = new McpServer({ name: 's', version: '1' });
      const answer = () => ({ content: [{ type: 'text', text: String(process.pid) }] });
      server.registerTool('pid', {}, answer);
      server.registerTool('grow', {}, () => (server.registerTool('grown', {}, answer), answer()));
      server.registerTool('exit', {}, () => process.exit(1));
      return server;
    }, { legacy: 'reject' });`;
  const start = (...args) => (server = new McpServer('local', { command: process.execPath, args, env: {} }, log));

  it('uses a server of revision 2026-07-28 alone, follows its changes, and starts it again', async () => {
    start('-e', ONLY_NEW);
    const pid = await call('grow');
    expect(revision()).toBe('2026-07-28');
    await listed('grown');
    expect(await call('grown')).toBe(pid);

    await expect(call('exit')).rejects.toThrow(/closed/i);
    expect(await call('pid')).not.toBe(pid);
    expect(names()).not.toContain('grown');
  });

  it('uses the reference server, which is of an earlier revision', async () => {
    start('node_modules/@modelcontextprotocol/server-everything/dist/index.js', 'stdio');
    const { content } = await server.call('echo', { message: 'hi' }, new AbortController().signal);
    expect(content[0].text).toContain('hi');
    expect(revision()).toMatch(/^2025-/);
  });
});

describe('over HTTP', () => {
  let http, old, answer, tools, handler;

  function serveNew({ legacy = 'reject', listChanged = true } = {}) {
    const build = () => {
      const built = new SdkServer({ name: 's', version: '1' }, { capabilities: { tools: { listChanged } } });
      for (const name of tools) built.registerTool(name, {}, () => ({ content: [{ type: 'text', text: name }] }));
      return built;
    };
    handler = createMcpHandler(build, { legacy });
    answer = (init) => handler.fetch(new Request('http://127.0.0.1/mcp', init));
  }
  const answerAsOld = (init) => fetch(old.url, init);

  beforeEach(async () => {
    [tools, old] = [['count'], await FakeMcp.start()];
    http = createServer(async (request, response) => {
      const { method } = request;
      // `fetch` states the length itself.
      const headers = Object.entries(request.headers).filter(([name]) => name !== 'content-length');
      const answered = await answer({ method, headers, body: (await text(request)) || undefined });
      response.writeHead(answered.status, Object.fromEntries(answered.headers)).flushHeaders();
      pipeline(Readable.from(answered.body ?? []), response, () => {});
    });
    await once(http.listen(0, '127.0.0.1'), 'listening');
  });
  afterEach(async () => {
    http.close().closeAllConnections();
    await Promise.all([old.stop(), handler?.close()]);
  });
  const start = () => (server = new McpServer('remote', { url: `http://127.0.0.1:${http.address().port}/mcp` }, log));

  it.each(['reject', 'stateless'])('follows the changes of a new server with legacy: %s', async (legacy) => {
    serveNew({ legacy });
    start();
    expect(await call('count')).toBe('count');
    expect(revision()).toBe('2026-07-28');
    tools.push('added');
    handler.notify.toolsChanged();
    await listed('added');
  });

  it.each([
    ['ends it', () => handler.close()],
    ['dies', () => http.closeAllConnections()],
  ])('catches up and subscribes again after a server that held the subscription %s', async (_, end) => {
    serveNew();
    start();
    await call('count');
    await end();
    tools.push('unheard');
    serveNew();
    await listedAfterTurns('unheard');

    tools.push('announced');
    handler.notify.toolsChanged();
    await listed('announced');
  });

  it('looks again at a new server that announces no changes', async () => {
    serveNew({ listChanged: false });
    start();
    await call('count');
    tools.push('unheard');
    await listedAfterTurns('unheard');
  });

  it('goes on when a server is upgraded, and when it is rolled back', async () => {
    answer = answerAsOld;
    start();
    expect(await call('count')).toBe('counted 1');
    serveNew();
    expect(await call('count')).toBe('count');
    answer = answerAsOld;
    expect(await call('count')).toBe('counted 2');
  });

  it.each([
    ['a 500', () => new Response('Unknown method', { status: 500 })],
    ['an error with no id', () => Response.json({ jsonrpc: '2.0', id: null, error: { code: -32700, message: 'No' } })],
  ])('uses an old server that answers the question for its revisions with %s', async (_, refusal) => {
    answer = (init) => (init.body?.includes('server/discover') ? refusal() : answerAsOld(init));
    start();
    expect(await call('count')).toBe('counted 1');
  });

  it('can be closed while a server leaves that question unanswered', async () => {
    answer = () => new Promise(() => {});
    start();
    const [, response] = await once(http, 'request');
    await Promise.all([server.close(), once(response, 'close')]);
  }, 20_000);
});
