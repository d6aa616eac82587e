import { Injectable } from '@nestjs/common';
import { opensDirectChats } from '@turnlane/channels';
import type { Verdict } from '@turnlane/contracts';
import { LaneClient, LaneLostError, pause } from '@turnlane/lanes';
import { APPROVAL_MINUTES, approvalRequest, HEARTBEAT_SENDER, madeVisible, ownerRoute, shortId } from '@turnlane/rules';
import { Logger } from '@turnlane/runtime';
import { type Approval, Approvals } from '@turnlane/store';
import { sendUngated } from '../output/ungated-reply.js';
import type { RunContext } from '../core/run-context.js';
import { OwnerAnswers } from './owner-answers.js';

/** How soon a waiting run notices that its process is stopping. It asks no store. */
const GLANCE_MS = 200;

export interface Question {
  /** Unique in the run, and the same on any runner that resumes it. */
  readonly id: string;
  /** One line, such as "Run this command in the sandbox?". */
  readonly title: string;
  /** Exactly what would be allowed. */
  readonly text: string;
}

/** Asks the owners, once, and waits for their answer on whichever runner has the run. */
@Injectable()
export class ApprovalRequests {
  constructor(
    private readonly approvals: Approvals,
    private readonly client: LaneClient,
    private readonly answers: OwnerAnswers,
    private readonly log: Logger,
  ) {}

  /**
   * Silence is `deny`. Rejects when the run aborts, and with `LaneLostError` when the process is stopping: the next
   * runner asks again with the same id, and takes up the wait.
   */
  async ask(context: RunContext, question: Question): Promise<Verdict> {
    const approval = await this.#open(context, question);
    if (approval.verdict === null) await this.#show(context, approval);
    for (;;) {
      const answered = this.answers.next;
      const state = await this.approvals.stateOf(approval.code);
      if (state === 'waiting') await waitFor(answered, approval.expiresAt, context);
      else return state === 'allow-once' || state === 'allow-always' ? state : 'deny';
    }
  }

  async #open(context: RunContext, question: Question): Promise<Approval> {
    const { queue, turns } = context;
    const approval = await this.approvals.open({
      key: JSON.stringify([queue.lane.key, context.id, question.id]),
      code: shortId(),
      sessionKey: queue.lane.key,
      turnAtUs: turns[0]!.entry.appendedAtUs,
      title: madeVisible(this.log.mask(question.title)),
      text: madeVisible(this.log.mask(question.text)),
      expiresAt: new Date(queue.lane.now() + APPROVAL_MINUTES * 60_000),
    });
    return approval ?? this.#open(context, question);
  }

  async #show(context: RunContext, approval: Approval): Promise<void> {
    const { message } = context.turns[0]!.turn;
    const isOwnersMessage = message.senderId !== HEARTBEAT_SENDER;
    // A heartbeat's alerts may go nowhere, or to people who can approve nothing and should not see the command.
    const to = isOwnersMessage ? message : ownerRoute(context.agent, context.settings, opensDirectChats);
    // With no chat to ask in, the request is still listed in the control UI.
    if (!to) return;
    await sendUngated(this.client, context.queue.lane, {
      id: `approval:${approval.code}`,
      to,
      answersMessageId: isOwnersMessage ? message.messageId : undefined,
      text: approvalRequest(approval),
    });
  }
}

async function waitFor(answered: AbortSignal, until: Date, { queue: { lane }, abort }: RunContext): Promise<void> {
  const woken = AbortSignal.any([answered, abort.signal]);
  do {
    await pause(GLANCE_MS, woken);
    abort.signal.throwIfAborted();
    if (lane.isStopping) throw new LaneLostError();
  } while (!answered.aborted && lane.now() < until.getTime());
}
