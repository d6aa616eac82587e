import type { DecisionView } from '@turnlane/contracts/operator';
import type { Command } from 'commander';
import { callOperator, followOperator } from '../operator-client.js';
import { inert, inertJson, oneLine, type OutputOptions } from '../terminal.js';
import { decisionText } from './why.js';

interface LogOptions extends OutputOptions {
  readonly follow?: boolean;
  readonly session?: string;
  readonly message?: string;
  readonly limit: string;
}

export function addLogs(program: Command): void {
  program
    .command('logs')
    .description("print all services' decisions: why messages and replies were held, merged or dropped")
    .option('-f, --follow', 'go on printing new ones')
    .option('--session <key>', 'only those of this session')
    .option('--message <id>', 'only those about this message')
    .option('--limit <n>', 'how many to begin with, up to 500', '50')
    .option('--json', 'print JSON Lines')
    .action(printDecisions);
}

async function printDecisions({ follow, json, ...filter }: LogOptions): Promise<void> {
  // As when it is piped into `head`.
  process.stdout.on('error', () => process.exit(0));
  let after: string | undefined;
  const decisions = follow
    ? followOperator<DecisionView>(['decisions', 'live'], {
        query: () => ({ ...filter, after }),
        onBreak: () => console.error('The connection broke. Connecting again…'),
      })
    : await callOperator<DecisionView[]>('GET', ['decisions'], { query: filter });
  for await (const decision of decisions) {
    after = decision.cursor;
    console.log(json ? inertJson(decision) : inert(logLine(decision)));
  }
  if (after === undefined && !json) console.log('There are no decisions to show.');
}

function logLine(decision: DecisionView): string {
  const { at, channel, conversationId: chat, messageId: message, senderId: sender, sessionKey: session } = decision;
  const ids = Object.entries({ channel, chat, message, sender, session }).filter(([, id]) => id !== null);
  return oneLine([at, decisionText(decision), ...ids.map(([name, id]) => `${name}=${id}`)].join(' '));
}
