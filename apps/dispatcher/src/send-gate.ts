import { Injectable } from '@nestjs/common';
import type { Outbound, Reason, Reply } from '@turnlane/contracts';
import type { Entry } from '@turnlane/lanes';
import { sendPolicyOf } from '@turnlane/rules';
import { DecisionLog, LiveSettings } from '@turnlane/runtime';
import { Sessions } from '@turnlane/store';
import { isKind, type OutboundLane } from './outbound-lane.js';
import { replySubject } from './reply-subject.js';

/** Asked afresh before each request, so that `/stop` and `/send off` hold back the rest of a run's output. */
@Injectable()
export class SendGate {
  constructor(
    private readonly settings: LiveSettings,
    private readonly sessions: Sessions,
    private readonly decisions: DecisionLog,
  ) {}

  async whyHeldBack({ run, route }: Pick<Reply, 'run' | 'route'>): Promise<Reason | undefined> {
    const session = run && (await this.sessions.find(run.sessionKey));
    if (!session) return undefined;
    if (run.turnAtUs <= session.cutAtUs) return 'aborted';
    if (run.turnAtUs <= (session.takenOverAtUs ?? 0)) return 'taken_over';
    return sendPolicyOf(session, route, this.settings.current.config) === 'deny' ? 'send_policy_deny' : undefined;
  }

  /**
   * The entries to drop before `next` is served, with the reason recorded for each reply.
   * A command may have changed the fate of anything that waits, so all of it is looked at before its reply passes.
   */
  async holdBack(lane: OutboundLane, next: Entry<Outbound>): Promise<Entry<Outbound>[]> {
    const suspects = isKind(next, 'reply') && !next.payload.run ? lane.entries : [next];
    const reasons = await Promise.all(suspects.map((entry) => this.#judge(entry)));
    return suspects.filter((_, index) => reasons[index]);
  }

  async #judge(entry: Entry<Outbound>): Promise<Reason | undefined> {
    if (entry.payload.kind === 'retraction') return undefined;
    const reason = await this.whyHeldBack(entry.payload);
    if (reason && isKind(entry, 'reply')) await this.decisions.record(replySubject(entry), reason);
    return reason;
  }
}
