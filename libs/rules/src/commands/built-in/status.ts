import type { Command } from '../command.js';

/** They report, and change nothing. */
export const STATUS_COMMANDS = [
  { name: 'help', group: 'Status', who: 'anyone', summary: 'List the common commands.' },
  { name: 'commands', group: 'Status', who: 'authorised', isCommon: true, summary: 'List every command you may use.' },
  {
    name: 'status',
    group: 'Status',
    who: 'authorised',
    isCommon: true,
    summary: "Show the session's model, run, queue and settings.",
    details: 'Every unanswered message behind the one that began the run counts as waiting.',
  },
  {
    name: 'context',
    syntax: '[list|detail|json]',
    group: 'Status',
    who: 'authorised',
    summary: 'Show the size of each part of the next prompt.',
    details: 'Tokens are estimated, at four characters each. The tools are those of the last turn in the session.',
  },
  {
    name: 'whoami',
    aliases: ['id'],
    group: 'Status',
    who: 'anyone',
    isCommon: true,
    summary: 'Show your id and what you may do.',
  },
] as const satisfies readonly Command[];
