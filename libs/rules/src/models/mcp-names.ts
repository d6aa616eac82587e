import { hash } from 'node:crypto';
import { withValidCharacters } from '../access/tool-policy.js';

const MAX_NAME_LENGTH = 64;
const DIGEST_LENGTH = 8;

/** What the model calls a server's tool: `<server>__<tool>`, ending in a digest if that is too long or is `taken`. */
export function mcpToolName(server: string, tool: string, taken: ReadonlySet<string>): string {
  const name = withValidCharacters(`${server}__${tool}`);
  if (name.length <= MAX_NAME_LENGTH && !taken.has(name)) return name;
  const digest = hash('sha256', JSON.stringify([server, tool])).slice(0, DIGEST_LENGTH);
  return `${name.slice(0, MAX_NAME_LENGTH - DIGEST_LENGTH - 1)}_${digest}`;
}
