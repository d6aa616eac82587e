import type { TranscriptStep } from '@turnlane/contracts';
import type { LaneClient } from '@turnlane/lanes';
import { failureReason } from '@turnlane/rules';
import type { Output } from '../core/output.js';
import { sendUngated } from '../output/ungated-reply.js';
import type { RunContext } from '../core/run-context.js';

/** The answer to `/compact`. */
export class CompactionReport implements Output {
  constructor(
    private readonly context: RunContext,
    private readonly client: LaneClient,
  ) {}

  async conclude(steps: readonly TranscriptStep[]): Promise<void> {
    const { id, turns, queue } = this.context;
    const { message } = turns[0]!.turn;
    const { ending } = steps.at(-1)!;
    await sendUngated(this.client, queue.lane, {
      id,
      to: message,
      answersMessageId: message.messageId,
      text: describe(steps),
    });
    if (ending?.outcome === 'failed') await queue.record(turns, failureReason(ending.cause), ending.detail);
  }
}

function describe(steps: readonly TranscriptStep[]): string {
  const summary = steps.find((step) => step.summary)?.summary;
  if (summary)
    return `Compacted the conversation from about ${summary.tokensBefore} to about ${summary.tokensAfter} tokens.`;
  return steps.at(-1)!.ending?.outcome === 'answered'
    ? 'There is nothing to compact yet.'
    : 'Compaction did not finish, so the conversation is as it was.';
}
