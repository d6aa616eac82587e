import type { ConfigValue } from '@turnlane/contracts/operator';
import type { Command } from 'commander';
import { reviewConfig } from '../config-review.js';
import { callOperator } from '../operator-client.js';
import { JSON_OPTION, type OutputOptions, print } from '../terminal.js';

const HEADINGS = {
  honoured: 'Honoured',
  ignored: 'Ignored, because Turnlane lacks the feature',
  warnings: 'Warnings',
  refused: 'Refused',
} as const;

export function addConfig(program: Command): void {
  const config = program.command('config').description('read, change and check the configuration');
  const subcommand = (usage: string, description: string): Command =>
    config
      .command(usage)
      .description(description)
      .option(...JSON_OPTION);

  subcommand('get [path]', 'print what is in force, with secrets masked').action(
    async (path: string | undefined, options: OutputOptions) => {
      const found = await callOperator<ConfigValue>('GET', ['config'], { query: { path } });
      print(options, found, JSON.stringify(found.value, null, 2) ?? `${found.path} is not set.`);
    },
  );

  subcommand('set <path> <value>', 'lay a JSON5 value over the file, for every replica').action(
    async (path: string, value: string, options: OutputOptions) =>
      printChange(options, await callOperator('PUT', ['config'], { body: { path, value } })),
  );

  subcommand('unset <path>', 'take back what `set` or /config stored').action(
    async (path: string, options: OutputOptions) =>
      printChange(options, await callOperator('DELETE', ['config'], { query: { path } })),
  );

  subcommand('validate <file>', 'list what is honoured, ignored and refused in a file, such as openclaw.json').action(
    async (file: string, options: OutputOptions) => {
      const review = await reviewConfig({ ...process.env, TURNLANE_CONFIG: file });
      const sections = (Object.keys(HEADINGS) as (keyof typeof HEADINGS)[])
        .filter((name) => review[name].length > 0)
        .map((name) => [`${HEADINGS[name]} (${review[name].length}):`, ...review[name]].join('\n  '));
      const isValid = review.refused.length === 0;
      const verdict = isValid ? 'Turnlane can start with this file.' : 'Turnlane will not start with this file.';
      print(options, { isValid, ...review }, [...sections, verdict].join('\n\n'));
      if (!isValid) process.exitCode = 1;
    },
  );
}

function printChange(options: OutputOptions, changed: ConfigValue): void {
  const { path, value, version, isOverridden } = changed;
  const note = isOverridden ? ' A /debug override hides the change for now.' : '';
  print(options, changed, `${path} is ${JSON.stringify(value) ?? 'not set'} as of version ${version}.${note}`);
}
