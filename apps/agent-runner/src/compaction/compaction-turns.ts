import { Injectable } from '@nestjs/common';
import { LaneClient } from '@turnlane/lanes';
import type { Output } from '../core/output.js';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';
import { HandlesTurns, type TurnHandler } from '../core/seams.js';
import { Budgets } from '../limits/budgets.js';
import { CompactionReport } from './compaction-report.js';
import { Compactor } from './compactor.js';

/** The turns that `/compact` makes. */
@Injectable()
@HandlesTurns('compaction-report')
export class CompactionTurns implements TurnHandler {
  constructor(
    private readonly compactor: Compactor,
    private readonly budgets: Budgets,
    private readonly client: LaneClient,
  ) {}

  run(context: RunContext, record: RunRecord): Promise<void> {
    return this.budgets.enforcing(context, record, () => this.compactor.onRequest(context, record));
  }

  outputFor(context: RunContext): Output {
    return new CompactionReport(context, this.client);
  }
}
