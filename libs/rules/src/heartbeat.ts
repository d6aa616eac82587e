import { type AgentSettings, type Route, type Settings, USER_PREFIX } from '@turnlane/contracts';
import { wallTime } from './clock.js';
import { mainSessionKey } from './sessions/session-key.js';

export const HEARTBEAT_FILE = 'HEARTBEAT.md';
/** The sender of a heartbeat's turn, and so of the turns of the subagents that it starts. */
export const HEARTBEAT_SENDER = 'heartbeat';

const DEFAULT_PROMPT =
  'Read HEARTBEAT.md if it exists (workspace context). Follow it strictly. Do not infer or repeat old tasks from prior chats. If nothing needs attention, reply HEARTBEAT_OK.';
/** A heading, or a list item with or without a check box and with no text. */
const SAYS_NOTHING = /^(#{1,6}(\s.*)?|([-*+]|\d+[.)])\s*(\[[ xX]?\])?)?$/;
const OWNER = /^([^:]+):(?:user:)?(.+)$/;
const ADDRESS = /^(?:(user|group|channel):)?(.*?)(?::(?:topic|thread):(.+))?$/s;

/** Those with a block of their own, or else the default agent. */
export function beatingAgents({ agents, defaultAgent }: Settings): AgentSettings[] {
  const chosen = agents.filter(({ heartbeatSetBy }) => heartbeatSetBy === 'agent');
  return chosen.length > 0 ? chosen : [defaultAgent];
}

export function isWithinActiveHours({ heartbeat: { activeHours }, userTimezone }: AgentSettings, now: number): boolean {
  if (!activeHours) return true;
  const { start, end, timezone = userTimezone } = activeHours;
  const time = wallTime(now, timezone).time.slice(0, 'HH:MM'.length);
  return start < end ? start <= time && time < end : start <= time || time < end;
}

export function asksForNothing(file: string): boolean {
  const outsideComments = file
    .split('<!--')
    .map((part, index) => (index === 0 ? part : part.slice((part + '-->').indexOf('-->') + 3)));
  return outsideComments
    .join('')
    .split('\n')
    .every((line) => SAYS_NOTHING.test(line.trim()));
}

export function heartbeatText({ heartbeat }: AgentSettings, notes: readonly string[]): string {
  return [...notes.map((note) => `[System event] ${note}`), heartbeat.prompt || DEFAULT_PROMPT].join('\n\n');
}

/** The session whose last route is the heartbeat's, and the one that it runs in. */
export function heartbeatSessions({ id, heartbeat: { session, isolatedSession } }: AgentSettings): {
  home: string;
  runsIn: string;
} {
  const named = session.startsWith('agent:') ? session : `agent:${id}:${session}`;
  const home = session === 'main' ? mainSessionKey(id) : named;
  return { home, runsIn: isolatedSession ? `${home}:heartbeat` : home };
}

/** Whether a channel's adapter takes `user:<id>`. On the others, a direct chat has its user's id. */
type OpensDirectChats = (channel: string) => boolean;

/** Where alerts go. Undefined for nowhere. */
export function heartbeatRoute(
  agent: AgentSettings,
  lastRoute: Route | undefined,
  settings: Settings,
  opens: OpensDirectChats,
): Route | undefined {
  const { target: channel, accountId, to = '' } = agent.heartbeat;
  if (channel === 'none') return undefined;
  if (channel === 'last') return lastRoute;
  if (channel === 'owner') return ownerRoute(agent, settings, opens);
  const address = to.startsWith(`${channel}:`) ? to.slice(channel.length + 1) : to;
  return settings.account(channel, accountId) && { channel, accountId, ...chatAt(address, opens(channel)) };
}

/** The direct chat with the first owner, on the heartbeat's account. */
export function ownerRoute(
  { heartbeat: { accountId } }: AgentSettings,
  settings: Settings,
  opens: OpensDirectChats,
): Route | undefined {
  const [, channel = '', id] = OWNER.exec(settings.config.commands.ownerAllowFrom[0] ?? '') ?? [];
  return settings.account(channel, accountId) && { channel, accountId, ...chatAt(USER_PREFIX + id, opens(channel)) };
}

function chatAt(address: string, opensDirectChats: boolean): Omit<Route, 'channel' | 'accountId'> {
  const [, kind, id = '', threadId] = ADDRESS.exec(address)!;
  const conversationId = kind === 'user' && opensDirectChats ? USER_PREFIX + id : id;
  return { chatType: kind === 'group' || kind === 'channel' ? kind : 'direct', conversationId, threadId };
}

/** `said` is the reply without its control tokens. */
export function isAcknowledgement(said: { text: string; heartbeatOk: boolean }, { heartbeat }: AgentSettings): boolean {
  return said.text.trim().length <= (said.heartbeatOk ? heartbeat.ackMaxChars : 0);
}

/** The workspace files in a heartbeat's prompt. */
export function heartbeatFiles({ heartbeat }: AgentSettings, usual: readonly string[]): string[] {
  return [HEARTBEAT_FILE, ...(heartbeat.lightContext ? [] : usual)];
}
