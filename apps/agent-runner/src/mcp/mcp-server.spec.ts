import { afterEach, expect, it, jest } from '@jest/globals';
import { McpServer } from './mcp-server.js';

/** OwnerAnswers each call with its process id, or exits in the middle of it. */
const SCRIPT = `
  require('node:readline').createInterface(process.stdin).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    if (params?.name === 'exit') process.exit(1);
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
      'tools/list': { tools: [{ name: 'pid', inputSchema: { type: 'object' } }] },
      'tools/call': { content: [{ type: 'text', text: String(process.pid) }] },
    }[method];
    if (result) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });`;

let server;
afterEach(() => server.close());

const log = { debug: jest.fn(), info: jest.fn(), warn: jest.fn() };
const serverOf = (script) => new McpServer('local', { command: process.execPath, args: ['-e', script], env: {} }, log);
const call = async (name) => (await server.call(name, {}, new AbortController().signal)).content[0].text;

it('keeps one process, and starts another once that has died, with the tools listed meanwhile', async () => {
  server = serverOf(SCRIPT);
  const pid = await call('pid');
  expect(await call('pid')).toBe(pid);

  await expect(call('exit')).rejects.toThrow(/closed/i);

  expect(server.tools).toMatchObject([{ name: 'pid' }]);
  expect(await call('pid')).not.toBe(pid);
});

it('names a server that cannot be reached', async () => {
  server = serverOf('process.exit(1)');
  await expect(call('pid')).rejects.toThrow('The MCP server "local" cannot be reached');
});

it('stops waiting for a server that never answers', async () => {
  server = serverOf('process.stdin.resume()');
  await server.started;
  expect(server.tools).toEqual([]);
});
