import type { Command } from '../command.js';

/** They control subagents and ACP sessions. */
export const CHILD_COMMANDS = [
  {
    name: 'subagents',
    syntax:
      '[list], info <id|#n>, log <id|#n> [limit], spawn <agentId> <task>, kill <id|#n|all>, or steer <id|#n> <message>',
    group: 'Management',
    who: 'authorised',
    summary: "List, inspect, start or control this session's subagents.",
    details: 'Only an owner may start or steer one. See [Subagents](subagents.md).',
  },
  {
    name: 'kill',
    syntax: '<id|#n|all>',
    group: 'Management',
    who: 'authorised',
    summary: 'Stop subagents, and those that they started.',
    details: "The session's own run goes on, and the agent is told.",
  },
  {
    name: 'agents',
    group: 'Management',
    who: 'authorised',
    summary: "List this session's subagents and ACP sessions, and where each is bound.",
  },
  {
    name: 'acp',
    syntax:
      '<spawn|steer|cancel|close|status|sessions|model|set-mode|set|cwd|permissions|timeout|reset-options|doctor|install|help>',
    group: 'Management',
    who: 'owner',
    summary: 'Start and control sessions with a coding agent.',
    details: 'See [ACP sessions](subagents.md#acp-sessions).',
  },
  {
    name: 'focus',
    syntax: '<key|id|label>',
    group: 'Management',
    who: 'owner',
    summary: 'Send your messages in this conversation to a subagent or an ACP session.',
  },
  {
    name: 'unfocus',
    group: 'Management',
    who: 'owner',
    summary: "Return to this conversation's own session, and leave the other alive.",
  },
] as const satisfies readonly Command[];
