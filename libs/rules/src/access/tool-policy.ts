import type { Config } from '@turnlane/contracts';

export type ToolPolicy = Pick<Config['tools'], 'allow' | 'deny'> & Partial<Pick<Config['tools'], 'profile'>>;

const ON_THE_HOST = ['exec', 'read', 'write'];
const IN_THE_CHAT = ['message', 'session_status', 'sessions_spawn', 'tts'];
const BUILT_IN = [...ON_THE_HOST, ...IN_THE_CHAT];

/** OpenClaw's names for several tools at once, as far as we have those tools. */
const GROUPS = new Map([
  ['bash', ['exec']],
  ['bundle-mcp', ['*__*']],
  ['group:fs', ['read', 'write']],
  ['group:media', ['tts']],
  ['group:messaging', ['message']],
  ['group:openclaw', IN_THE_CHAT],
  ['group:runtime', ['exec']],
  ['group:sessions', ['session_status', 'sessions_spawn']],
]);

/** Deny wins. An entry is a name, a pattern with `*`, or a group, in any case. */
export function isToolAllowed(name: string, { allow, deny, profile }: ToolPolicy): boolean {
  if (profile === 'coding' && (name === 'message' || name === 'tts')) return false;
  // OpenClaw's releases differ on whether this group has every built-in tool, so each list takes the safer reading.
  const denies = (entry: string): boolean =>
    entry.toLowerCase() === 'group:openclaw' ? BUILT_IN.includes(name) : covers(entry, name);
  return !deny.some(denies) && (allow?.some((entry) => covers(entry, name)) ?? true);
}

function covers(written: string, name: string): boolean {
  const entry = written.toLowerCase();
  if (entry === 'group:plugins') return !BUILT_IN.includes(name);
  return (GROUPS.get(entry) ?? [entry]).some((pattern) =>
    new RegExp(`^${pattern.split('*').map(withValidCharacters).join('.*')}$`, 'i').test(withValidCharacters(name)),
  );
}

/** Providers take only these characters in the name of a tool. */
export function withValidCharacters(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}
