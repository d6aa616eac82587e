// A plugin with a tool, a command and a hook. Each call is written to a journal, so that a test can count the calls.
import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const JOURNAL = join(dirname(process.env.TURNLANE_CONFIG), 'journal');

/** In a process with WITNESS_HANGS, a call about something "stuck" never ends, so a kill is sure to cut it short. */
async function witness(call) {
  appendFileSync(JOURNAL, `${call}\n`);
  if (process.env.WITNESS_HANGS && call.includes('stuck')) await new Promise(() => {});
}

export default (api) => {
  api.registerTool({
    name: 'look_up',
    description: 'Looks something up.',
    parameters: { type: 'object', properties: { key: { type: 'string' } }, required: ['key'] },
    async execute({ key }) {
      await witness(`tool ${key}`);
      return { content: `found ${key}`, details: { key } };
    },
  });
  api.registerCommand({
    name: 'echo',
    description: 'Echoes.',
    acceptsArgs: true,
    async handler({ args }) {
      await witness(`command ${args}`);
      return { text: `echo: ${args}` };
    },
  });
  api.registerHook('message:received', async ({ context: { content } }) => {
    if (content.startsWith('watch ')) await witness(`hook ${content}`);
  });
};
