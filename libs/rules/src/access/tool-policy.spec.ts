import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { mcpToolName } from '../models/mcp-names.js';
import { isToolAllowed } from './tool-policy.js';

const TOOLS = ['exec', 'read', 'write', 'message', 'git_hub__search'];

it.each([
  [undefined, [], TOOLS],
  [[], [], []],
  [['*'], ['*'], []],
  [['READ', 'write'], ['Write'], ['read']],
  [['group:fs', 'bash'], [], ['exec', 'read', 'write']],
  [undefined, ['group:runtime', 'group:fs', 'group:messaging'], ['git_hub__search']],
  [['group:plugins'], [], ['git_hub__search']],
  [['group:openclaw'], [], ['message']],
  [undefined, ['group:openclaw'], ['git_hub__search']],
  [['*e*'], ['bundle-mcp', 'e*'], ['read', 'write', 'message']],
  [['git.hub__*', 're.d', '('], [], ['git_hub__search']],
])('allowing %j and denying %j leaves %j', (allow, deny, expected) => {
  expect(TOOLS.filter((name) => isToolAllowed(name, { allow, deny }))).toEqual(expected);
});

it("gives any servers' tools names that are valid and distinct", async () => {
  const word = fc.string({ unit: fc.constantFrom('a', '.', '_', 'é', 'long'.repeat(10)), minLength: 1, maxLength: 3 });
  const tools = fc.uniqueArray(fc.tuple(word, word), { selector: JSON.stringify, size: 'medium' });
  await fc.assert(
    fc.property(tools, (pairs) => {
      const taken = new Set();
      for (const [server, tool] of pairs) taken.add(mcpToolName(server, tool, taken));
      expect([...taken].filter((name) => /^[\w-]{1,64}$/.test(name))).toHaveLength(pairs.length);
    }),
    { seed: 1 },
  );
});

it('the coding profile withholds the tools that speak in a chat', () => {
  const offered = ['message', 'tts', 'read'].filter((name) => isToolAllowed(name, { profile: 'coding', deny: [] }));
  expect(offered).toEqual(['read']);
});
