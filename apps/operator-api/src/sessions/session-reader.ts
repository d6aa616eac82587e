import { Injectable } from '@nestjs/common';
import { SESSION, type TranscriptStep, type Turn } from '@turnlane/contracts';
import type { Session, Step, TranscriptPage, TranscriptQuery } from '@turnlane/contracts/operator';
import { type Entry, Lanes, peek } from '@turnlane/lanes';
import { agentIdIn } from '@turnlane/rules';
import { MessageRecords, SessionDirectory } from '@turnlane/store';
import type { SessionListing, StoredStep } from '@turnlane/store';
import { decisionView } from '../explanations/decision-view.js';
import { previewOf } from './preview.js';
import { messageViews, stepView } from './step-view.js';

/** Entries read from a lane. Those behind them are only counted. */
const LOOK_AHEAD = 25;
/** Steps read for a session's sender and preview. The very last may hold only a tool's result. */
const LOOK_BACK = 6;

export interface Work {
  readonly state: Session['state'];
  readonly entries: readonly Entry<Turn>[];
  readonly count: number;
}

/** Puts together what Postgres and the lanes know of a session. */
@Injectable()
export class SessionReader {
  constructor(
    private readonly sessionDirectory: SessionDirectory,
    private readonly messageRecords: MessageRecords,
    private readonly lanes: Lanes,
  ) {}

  async describe(listings: readonly SessionListing[]): Promise<Session[]> {
    const [lastSteps, work] = await Promise.all([
      this.sessionDirectory.lastSteps(listings, LOOK_BACK),
      Promise.all(listings.map(({ key, cutAtUs }) => this.workOf(key, cutAtUs))),
    ]);
    return listings.map((listing, index) => sessionView(listing, work[index]!, lastSteps.get(listing.id)));
  }

  async workOf(key: string, cutAtUs: number): Promise<Work> {
    const glimpse = await peek(this.lanes, SESSION, key, LOOK_AHEAD);
    const entries = glimpse.entries.filter(({ appendedAtUs }) => appendedAtUs > cutAtUs);
    const count = entries.length + glimpse.beyond;
    return { state: count === 0 ? 'idle' : glimpse.isHeld ? 'running' : 'waiting', entries, count };
  }

  async transcript(session: SessionListing, query: TranscriptQuery): Promise<TranscriptPage> {
    const { from, limit } = query;
    const found = await this.sessionDirectory.steps(session, { ...query, limit: limit + 1 });
    const page = from === undefined ? found.slice(-limit) : found.slice(0, limit);
    return { steps: await this.withMarks(session, page), hasMore: found.length > limit };
  }

  async withMarks({ resetAt }: SessionListing, steps: readonly StoredStep[]): Promise<Step[]> {
    const ended = steps.filter(({ body }) => body.ending).map(({ body }) => body.runId);
    const marks = await this.messageRecords.marks(ended);
    return steps.map((step) => {
      const own = marks.flatMap(({ runId, ...mark }) => (runId === step.body.runId ? decisionView(mark) : []));
      return stepView(step, resetAt, own);
    });
  }
}

function sessionView(listing: SessionListing, { state, count }: Work, recent: TranscriptStep[] = []): Session {
  const { key, lastRoute, activeAt, sendDefault, overrides } = listing;
  const said = recent.flatMap(messageViews).findLast((message) => message.role !== 'tool' && message.text);
  const sources = recent.flatMap((step) => step.sources ?? []);
  return {
    key,
    agentId: agentIdIn(key),
    channel: lastRoute?.channel ?? sources.at(-1)?.channel ?? null,
    chatType: lastRoute?.chatType ?? null,
    state,
    turns: count,
    lastActivityAt: activeAt.toISOString(),
    lastSender:
      sources.findLast(({ sender, channel, isOperator }) => sender && !isOperator && channel !== 'webchat')?.sender ??
      null,
    preview: said && said.role !== 'tool' ? previewOf(said.text) : '',
    sendDefault,
    overrides,
  };
}
