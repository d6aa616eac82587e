import type { TopUsageRow, UsageRow } from '@turnlane/contracts/operator';
import { type Command, Option } from 'commander';
import { callOperator } from '../operator-client.js';
import { JSON_OPTION, type OutputOptions, print, table } from '../terminal.js';

interface UsageOptions extends OutputOptions {
  readonly by: 'day' | 'sender' | 'session' | 'purpose';
  readonly days?: string;
  readonly limit?: string;
}

export function addUsage(program: Command): void {
  program
    .command('usage')
    .description('show the tokens and the cost of every paid call')
    .addOption(
      new Option('--by <what>', 'what to sum by').choices(['day', 'sender', 'session', 'purpose']).default('day'),
    )
    .option('--days <count>', 'how many UTC days to go back, today included (default: 30)')
    .option('--limit <count>', 'how many of the largest to show, unless by day (default: 20)')
    .option(...JSON_OPTION)
    .action(async (options: UsageOptions) => {
      const { by, days, limit } = options;
      const sums = await (by === 'day'
        ? callOperator<UsageRow[]>('GET', ['usage'], { query: { days } })
        : callOperator<TopUsageRow[]>('GET', ['usage', 'top'], { query: { by, days, limit } }));
      const rows = sums.map((sum) => ({
        ...('name' in sum ? { [by.toUpperCase()]: sum.name } : { DAY: sum.day, AGENT: sum.agentId, MODEL: sum.model }),
        CALLS: sum.calls,
        INPUT: sum.input,
        CACHED: sum.cached,
        OUTPUT: sum.output,
        COST: sum.cost?.toFixed(4) ?? 'no price',
      }));
      print(options, sums, table(rows, 'No model was called in this period.'));
    });
}
