import { sessionOverridesSchema } from '@turnlane/contracts';
import { readElevated, readExec } from '../../exec/options.js';
import type { Command } from '../command.js';
import { keywordOption, readModel, readQueue } from '../options.js';

const { shape } = sessionOverridesSchema;

/** They show or change a session's settings. */
export const OPTION_COMMANDS = [
  {
    name: 'model',
    syntax: '[<provider/model>|<id>|<alias>|default|list|status]',
    option: readModel,
    isDirective: true,
    group: 'Options',
    who: 'authorised',
    isCommon: true,
    summary: 'Show or choose the model.',
    details:
      '`modelPolicy.allow` limits the choice. Any id is taken for a provider whose `models` the configuration leaves out.',
  },
  {
    name: 'models',
    syntax: '[provider] [page]',
    group: 'Options',
    who: 'authorised',
    summary: 'List the providers, or the models of one.',
  },
  {
    name: 'think',
    aliases: ['thinking', 't'],
    ...keywordOption('thinking', shape.thinking.unwrap().options),
    isDirective: true,
    group: 'Options',
    who: 'authorised',
    isCommon: true,
    summary: 'Set how hard the model reasons.',
    details: 'A level that the model lacks is refused, in a directive too.',
  },
  {
    name: 'reasoning',
    aliases: ['reason'],
    ...keywordOption('reasoning', shape.reasoning.unwrap().options),
    isDirective: true,
    group: 'Options',
    who: 'authorised',
    summary: "Show or hide the model's reasoning.",
  },
  {
    name: 'verbose',
    aliases: ['v'],
    ...keywordOption('verbose', shape.verbose.unwrap().options),
    isDirective: true,
    group: 'Options',
    who: 'authorised',
    summary: 'Show each tool as it starts.',
    details: '`full` adds the first 1,000 characters of its output, and the cause of a failed run.',
  },
  {
    name: 'usage',
    ...keywordOption('usage', shape.usage.unwrap().options),
    syntax: '[off|tokens|full|default|cost]',
    group: 'Options',
    who: 'authorised',
    summary: 'Put token counts under each reply, or show the cost so far.',
    details: '`full` adds the model and the estimated cost. `cost` prints the totals since the last reset.',
  },
  {
    name: 'queue',
    syntax: '[steer|followup|collect|interrupt] [debounce:<0-1h>] [cap:<1-1000>] [drop:summarize|old|new], or reset',
    option: readQueue,
    isDirective: true,
    group: 'Options',
    who: 'authorised',
    summary: 'Set what happens to messages that arrive during a run.',
    details: 'For example `/queue collect debounce:0.5s cap:25`. A bare number is milliseconds.',
  },
  {
    name: 'elevated',
    aliases: ['elev'],
    syntax: '[off|on|ask|full|default]',
    option: readElevated,
    isDirective: true,
    group: 'Options',
    who: 'owner',
    summary: "Run the agent's shell commands outside the sandbox.",
    details: 'Needs `tools.elevated`. See [Shell commands](exec.md).',
  },
  {
    name: 'exec',
    syntax: '[host=auto|sandbox|gateway] [security=deny|allowlist|full] [ask=off|on-miss|always], or default',
    option: readExec,
    isDirective: true,
    group: 'Options',
    who: 'owner',
    summary: "Tighten the rules for the agent's shell commands.",
    details: 'A value that is looser than `tools.exec` is refused.',
  },
] as const satisfies readonly Command[];
