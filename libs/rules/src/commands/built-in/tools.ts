import { readSpeech } from '../../media/speech-options.js';
import type { Command } from '../command.js';

/** They put speech, a skill or the shell to work. */
export const TOOL_COMMANDS = [
  {
    name: 'tts',
    syntax:
      '[status|on|off|always|inbound|tagged|default], provider <id>, limit <100-4096>, summary on|off, audio <text>, latest, or help',
    option: readSpeech,
    group: 'Media',
    who: 'authorised',
    summary: 'Set when replies are spoken, or speak a text once.',
    details: '`on` is `always`, and `latest` speaks the last reply. See [Media](media.md).',
  },
  {
    name: 'skill',
    syntax: '<name> [input]',
    group: 'Tools',
    who: 'authorised',
    summary: "Start a turn with a skill's instructions.",
    details: 'Without a known name it lists the skills.',
  },
  {
    name: 'bash',
    syntax: '<command>, poll [job], or stop [job]',
    group: 'Tools',
    who: 'owner',
    flag: 'bash',
    scope: 'text',
    summary: 'Run a shell command on a runner.',
    details: 'Needs `tools.elevated`. `! <command>`, `!poll` and `!stop` do the same.',
  },
] as const satisfies readonly Command[];
