import { sessionOverridesSchema } from '@turnlane/contracts';
import type { Command } from '../command.js';
import { keywordOption } from '../options.js';

const { shape } = sessionOverridesSchema;

/** With these an owner runs the bot. */
export const MANAGEMENT_COMMANDS = [
  {
    name: 'send',
    ...keywordOption('sendPolicy', { on: 'allow', off: 'deny', inherit: null }),
    group: 'Management',
    who: 'owner',
    summary: "Deliver or hold back the agent's replies in this session.",
    details:
      'With `off` the agent still runs, and commands are still answered. `on` releases nothing that was held back.',
  },
  {
    name: 'activation',
    ...keywordOption('activation', shape.activation.unwrap().options),
    group: 'Management',
    who: 'owner',
    summary: 'Answer every message in this group, or only mentions.',
  },
  {
    name: 'allowlist',
    syntax: '[list], or add|remove [dm|group] <id> [--account <id>]',
    group: 'Management',
    who: 'owner',
    scope: 'text',
    summary: 'List, admit or remove senders.',
    details: 'Changes need `commands.config`.',
  },
  {
    name: 'approve',
    syntax: '<id> allow-once|allow-always|deny',
    group: 'Management',
    who: 'owner',
    summary: 'Answer a request for approval.',
    details: 'From any chat. The first answer stands.',
  },
  {
    name: 'config',
    syntax: 'show|get [path], set <path>=<JSON5>, or unset <path>',
    group: 'Management',
    who: 'owner',
    flag: 'config',
    summary: 'Read the configuration, or change it for good.',
  },
  {
    name: 'debug',
    syntax: 'show, set <path>=<JSON5>, unset <path>, or reset',
    group: 'Management',
    who: 'owner',
    flag: 'debug',
    summary: 'Change the configuration until /debug reset or /restart.',
  },
  {
    name: 'restart',
    group: 'Management',
    who: 'owner',
    flag: 'restart',
    summary: 'Restart every service, one replica at a time.',
  },
] as const satisfies readonly Command[];
