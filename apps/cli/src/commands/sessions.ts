import { once } from 'node:events';
import type { Session, SessionPage, TranscriptPage } from '@turnlane/contracts/operator';
import { Argument, type Command } from 'commander';
import { callOperator } from '../operator-client.js';
import { withProgress } from '../progress.js';
import { ago, inertJson, JSON_OPTION, type OutputOptions, print, table } from '../terminal.js';
import { stepText } from '../transcript-text.js';

const EXPORT_PAGE_SIZE = 100;
const PREVIEW_LENGTH = 50;

export function addSessions(program: Command): void {
  const sessions = program.command('sessions').description('read, export and erase sessions');

  sessions
    .command('list', { isDefault: true })
    .description('list them, the most recently active first')
    .option('--search <text>', 'any part of the key, or a channel')
    .option('--limit <n>', 'how many, up to 500', '50')
    .option('--cursor <next>', 'go on from an earlier page')
    .option(...JSON_OPTION)
    .action(async ({ json, ...query }: OutputOptions & Record<'search' | 'limit' | 'cursor', string>) => {
      const page = await callOperator<SessionPage>('GET', ['sessions'], { query });
      print({ json }, page, sessionTable(page.sessions) + (page.next ? `\n\nFor more, add --cursor ${page.next}` : ''));
    });

  sessions
    .command('show <key>')
    .description('print the end of a transcript')
    .option('--limit <n>', 'how many steps, up to 500', '50')
    .option('--before <step>', 'end before this step')
    .option(...JSON_OPTION)
    .action(show);

  sessions
    .command('send-default')
    .description('store whether its replies are sent, for when /send has not said')
    .argument('<key>')
    .addArgument(new Argument('<policy>', 'none leaves it to the configuration').choices(['allow', 'deny', 'none']))
    .option(...JSON_OPTION)
    .action(async (key: string, policy: string, options: OutputOptions) => {
      const body = { sendDefault: policy === 'none' ? null : policy };
      const stored = await callOperator('PUT', ['sessions', key, 'send-default'], { body });
      print(options, stored, `The send default of ${key} is ${policy}.`);
    });

  sessions
    .command('export <key>')
    .description('write JSON Lines to standard output: the session, and then each step')
    .option('--json', 'changes nothing')
    .action(exportSession);

  sessions
    .command('erase <key>')
    .description('stop it and its subagents, and delete their transcripts, media and decisions for good')
    .option(...JSON_OPTION)
    .action(async (key: string, options: OutputOptions) => {
      const erased = await withProgress(() => 'Erasing', callOperator<{ steps: number }>('DELETE', ['sessions', key]));
      print(options, erased, `Erased ${key}, which had ${erased.steps} ${erased.steps === 1 ? 'step' : 'steps'}.`);
    });
}

export function sessionTable(sessions: readonly Session[]): string {
  const rows = sessions.map(({ key, state, channel, lastActivityAt, preview }) => ({
    KEY: key,
    STATE: state,
    CHANNEL: channel ?? '-',
    ACTIVE: ago(lastActivityAt),
    LATEST: preview.length > PREVIEW_LENGTH ? `${preview.slice(0, PREVIEW_LENGTH)}…` : preview,
  }));
  return table(rows, 'There are no sessions to show.');
}

async function show(
  key: string,
  { json, ...query }: OutputOptions & Record<'limit' | 'before', string>,
): Promise<void> {
  const session = await callOperator<Session>('GET', ['sessions', key]);
  const { steps, hasMore } = await callOperator<TranscriptPage>('GET', ['sessions', key, 'transcript'], { query });
  const paragraphs = [
    `${key} is ${session.state}, and was last active ${ago(session.lastActivityAt)}.`,
    ...(hasMore ? [`For earlier steps, add --before ${steps[0]!.seq}`] : []),
    ...steps.map((step) => `${step.at}${step.isArchived ? ' (before a reset)' : ''}\n${stepText(step)}`),
  ];
  print({ json }, { session, steps, hasMore }, paragraphs.join('\n\n'));
}

async function exportSession(key: string): Promise<void> {
  const write = async (line: object): Promise<void> => {
    if (!process.stdout.write(`${inertJson(line)}\n`)) await once(process.stdout, 'drain');
  };
  let count = 0;
  const writeAll = async (): Promise<void> => {
    await write({ type: 'session', ...(await callOperator<Session>('GET', ['sessions', key])) });
    for (let from: number | undefined = 0; from !== undefined;) {
      const query = { from, limit: EXPORT_PAGE_SIZE };
      const page: TranscriptPage = await callOperator('GET', ['sessions', key, 'transcript'], { query });
      for (const step of page.steps) await write({ type: 'step', ...step });
      count += page.steps.length;
      from = page.hasMore ? page.steps.at(-1)!.seq + 1 : undefined;
    }
  };
  await (process.stdout.isTTY ? writeAll() : withProgress(() => `Exported ${count} steps`, writeAll()));
}
