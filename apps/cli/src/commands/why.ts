import { UserError } from '@turnlane/contracts';
import type { DecisionView, Explanation } from '@turnlane/contracts/operator';
import type { Command } from 'commander';
import { callOperator } from '../operator-client.js';
import { duration, JSON_OPTION, oneLine, type OutputOptions, print } from '../terminal.js';

export function addWhy(program: Command): void {
  program
    .command('why')
    .description('tell what became of a message, or of the newest ones of a session or sender')
    .argument('<subject>', "a message's id, a session's key, or a sender as <id> or <channel>:<id>")
    .option('--limit <n>', 'how many messages, up to 50', '5')
    .option(...JSON_OPTION)
    .action(async (q: string, options: OutputOptions & { limit: string }) => {
      const found = await callOperator<Explanation[]>('GET', ['why'], { query: { q, limit: options.limit } });
      if (found.length === 0 && !options.json) {
        throw new UserError(
          `Nothing is on record for ${q}. Either it has not arrived (see \`turnlane channels status --probe\`), ` +
            'it is within its debounce window, or it is older than retention.decisionDays.',
        );
      }
      print(options, found, found.toReversed().map(explanationText).join('\n\n'));
    });
}

function explanationText(explanation: Explanation): string {
  const {
    at: start,
    channel,
    messageId,
    senderId,
    sessionKey,
    summary,
    stages,
    decisions,
    traceId,
    traceUrl,
  } = explanation;
  const events = [
    ...stages.map(({ at, name }) => ({ at, text: name })),
    ...decisions.map((decision) => ({ at: decision.at, text: decisionText(decision) })),
  ].sort((a, b) => a.at.localeCompare(b.at));
  const details = [
    ...events.map(({ at, text }) => `${at} ${`+${duration(Date.parse(at) - Date.parse(start))}`.padStart(8)}  ${text}`),
    ...(sessionKey ? [`Session: ${sessionKey}`] : []),
    ...(traceId ? [`Trace: ${traceUrl ?? `${traceId} (set gateway.jaegerUrl for a link)`}`] : []),
  ];
  const heading = `Message ${messageId} on ${channel}${senderId ? ` from ${senderId}` : ''}: ${summary}`;
  return [heading, ...details].map(oneLine).join('\n  ');
}

export function decisionText({ reason, detail, setting }: DecisionView): string {
  return [detail ? `${reason}: ${detail}` : reason, ...(setting ? [`(setting: ${setting})`] : [])].join(' ');
}
