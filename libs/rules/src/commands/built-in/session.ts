import type { Command } from '../command.js';

/** They act on a session's run and transcript. */
export const SESSION_COMMANDS = [
  {
    name: 'reset',
    syntax: '[text]',
    group: 'Session',
    who: 'own-session',
    isCommon: true,
    discardsBatch: true,
    summary: 'Stop, and start an empty conversation.',
    details:
      'The transcript is archived and the settings are kept. `text` is the first turn, and its answer the reply.',
  },
  {
    name: 'new',
    syntax: '[model] [text]',
    group: 'Session',
    who: 'own-session',
    isCommon: true,
    discardsBatch: true,
    summary: 'Start an empty conversation, on another model if you name one.',
    details: 'Only an authorised sender can choose the model.',
  },
  {
    name: 'stop',
    group: 'Session',
    who: 'own-session',
    isCommon: true,
    discardsBatch: true,
    summary: 'Stop the run and its subagents, and drop waiting messages and unsent replies.',
    details: 'While the session has work, the bare word `stop` does the same.',
  },
  {
    name: 'compact',
    syntax: '[instructions]',
    group: 'Session',
    who: 'authorised',
    summary: 'Summarise the older part of the conversation.',
    details: 'It waits for the run, if there is one. The stored transcript stays whole.',
  },
  {
    name: 'steer',
    aliases: ['tell'],
    syntax: '[<id|#n>] <message>',
    group: 'Session',
    who: 'authorised',
    summary: 'Add a message to the run, whatever the queue mode.',
    details: 'In an idle session it starts an ordinary turn. An owner can name a running subagent, to steer that.',
  },
  {
    name: 'session',
    syntax: '[idle <duration|off>], [max-age <duration|off>], or unbind',
    group: 'Session',
    who: 'authorised',
    summary: "Show or set when this conversation's binding expires.",
    details: '`unbind` is `/unfocus`, and so is for owners.',
  },
] as const satisfies readonly Command[];
