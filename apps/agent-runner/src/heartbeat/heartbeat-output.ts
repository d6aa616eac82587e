import type { Reason, TranscriptMessage, TranscriptStep } from '@turnlane/contracts';
import type { LaneClient } from '@turnlane/lanes';
import { failureReason, isAcknowledgement } from '@turnlane/rules';
import type { Heartbeats } from '@turnlane/store';
import { saidIn } from '../output/answer.js';
import { Audience } from '../output/audience.js';
import { Outbox } from '../output/outbox.js';
import type { Output } from '../core/output.js';
import type { RunContext } from '../core/run-context.js';

/** The alert in a heartbeat's last message. Undefined if that only acknowledges. */
export function alertIn(message: TranscriptMessage | undefined, { agent }: RunContext): string | undefined {
  if (message?.role !== 'assistant') return undefined;
  const said = saidIn(message);
  return isAcknowledgement(said, agent) ? undefined : said.text.trim();
}

/** A heartbeat shows nothing while it runs, and in the end only an alert. */
export class HeartbeatOutput implements Output {
  constructor(
    private readonly context: RunContext,
    private readonly client: LaneClient,
    private readonly heartbeats: Heartbeats,
  ) {}

  async conclude(steps: readonly TranscriptStep[]): Promise<void> {
    const { id, agent, queue, turns } = this.context;
    const { ending } = steps.at(-1)!;
    const outcome = await this.#deliver(steps);
    if (outcome !== 'alert')
      await queue.record(turns, outcome, ending?.outcome === 'failed' ? ending.detail : undefined);
    await this.heartbeats.recordOutcome(agent.id, id, outcome);
  }

  async #deliver(steps: readonly TranscriptStep[]): Promise<Reason | 'alert'> {
    const { context } = this;
    const { ending, messages } = steps.at(-1)!;
    if (ending?.outcome !== 'answered') return ending?.outcome === 'failed' ? failureReason(ending.cause) : 'aborted';
    const text = alertIn(messages.at(-1), context);
    if (text === undefined) return 'heartbeat_ok';
    if (context.turns[0]!.turn.message.metadata.hasRoute !== 'true') return 'no-route';
    await new Outbox(context, this.client).reply(context.id, {
      text,
      isMarkdown: true,
      prefix: Audience.of(context)?.prefix(steps),
    });
    return 'alert';
  }
}
