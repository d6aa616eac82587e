import type { SessionEvent, Step } from '@turnlane/contracts/operator';
import { senderLabel } from '@turnlane/rules';
import { type DraftFeeds, draftNameOf, type Signals, WATCH_LASTS_MS } from '@turnlane/runtime';
import { SessionDirectory } from '@turnlane/store';
import type { SessionListing, StoredStep } from '@turnlane/store';
import { ReplyFilter } from '@turnlane/text/streaming';
import type { SessionReader } from './session-reader.js';

const PAGE_SIZE = 50;
/** A reply's fate is decided after its step is stored, so this many steps are looked at again. */
const RECENT_STEPS = 10;
const REVIEW_MS = 1000;

interface Sources {
  readonly sessionDirectory: SessionDirectory;
  readonly reader: SessionReader;
  readonly drafts: DraftFeeds;
  readonly signals: Signals;
}

/** Tells one client what has changed in a session. It reads only the stores, so any replica can take over from another. */
export class SessionFollower {
  #nextSeq: number | undefined;
  #recent: { stored: StoredStep; sent: Step }[] = [];
  #draft = newDraft('');
  #sentState = '';
  #announcedAt = -Infinity;
  #reviewedAt = 0;

  constructor(
    private readonly sources: Sources,
    private readonly key: string,
    after: number | undefined,
  ) {
    this.#nextSeq = after === undefined ? undefined : Math.max(0, after + 1 - RECENT_STEPS);
  }

  async poll(): Promise<SessionEvent[]> {
    await this.#announce();
    const session = await this.sources.sessionDirectory.find(this.key);
    if (!session) return this.#state(undefined);

    const events = [...this.#dropDraft(draftNameOf(session)), ...(await this.#newSteps(session))];
    if (this.#nextSeq! < session.length) return events;
    return events.concat(await this.#changedMarks(session), await this.#state(session), await this.#deltas());
  }

  /** Runners publish a step as it streams only for as long as they keep hearing this. */
  async #announce(): Promise<void> {
    if (performance.now() - this.#announcedAt < WATCH_LASTS_MS / 3) return;
    this.#announcedAt = performance.now();
    await this.sources.signals.send('session-watched', this.key);
  }

  async #newSteps(session: SessionListing): Promise<SessionEvent[]> {
    const { sessionDirectory, reader } = this.sources;
    const from = Math.min(this.#nextSeq ?? Math.max(0, session.length - PAGE_SIZE), session.length);
    this.#nextSeq = from;
    if (from === session.length) return [];

    const stored = await sessionDirectory.steps(session, { from, before: session.length, limit: PAGE_SIZE });
    this.#nextSeq = stored.length < PAGE_SIZE ? session.length : stored.at(-1)!.seq + 1;
    const steps = await reader.withMarks(session, stored);
    const added = steps.map((sent, index) => ({ stored: stored[index]!, sent }));
    this.#recent = [...this.#recent, ...added].slice(-RECENT_STEPS);
    return steps.map((step) => ({ kind: 'step', step }));
  }

  async #changedMarks(session: SessionListing): Promise<SessionEvent[]> {
    if (performance.now() - this.#reviewedAt < REVIEW_MS) return [];
    this.#reviewedAt = performance.now();
    this.#recent = this.#recent.filter(({ stored }) => stored.seq >= (session.erasedLength ?? 0));
    const steps = await this.sources.reader.withMarks(
      session,
      this.#recent.map(({ stored }) => stored),
    );
    return steps.flatMap((step, index) => {
      const known = this.#recent[index]!;
      if (JSON.stringify(step.marks) === JSON.stringify(known.sent.marks)) return [];
      known.sent = step;
      return { kind: 'step', step };
    });
  }

  async #state(session: SessionListing | undefined): Promise<SessionEvent[]> {
    const { state, entries } = await this.sources.reader.workOf(this.key, session?.cutAtUs ?? 0);
    const unstored = entries.filter(({ id }) => !this.#isStored(id));
    const pending = unstored.map(({ payload: { message } }) => {
      const { channel, messageId, text } = message;
      return { channel, messageId, sender: senderLabel(message), text };
    });
    const event = { kind: 'state', state, pending, firstSeq: session?.erasedLength ?? 0 } as const;
    const previous = this.#sentState;
    this.#sentState = JSON.stringify(event);
    return this.#sentState === previous ? [] : [event];
  }

  /** An entry stays in its lane until its run has ended. The first one gives the run its id. */
  #isStored(entryId: string): boolean {
    return this.#recent.some(({ stored: { body } }) =>
      body.summary ? false : body.runId === entryId || body.consumed.includes(entryId),
    );
  }

  #dropDraft(nextName: string): SessionEvent[] {
    const { name, position } = this.#draft;
    if (name === nextName) return [];
    this.#draft = newDraft(nextName);
    return position === undefined ? [] : [{ kind: 'clear' }];
  }

  async #deltas(): Promise<SessionEvent[]> {
    const draft = this.#draft;
    const { entries } = await this.sources.drafts.after(draft.name, draft.position);
    draft.position = entries.at(-1)?.position ?? draft.position;
    const deltas = entries.flatMap(({ item }) => item);
    return deltas.flatMap((delta): SessionEvent | [] => {
      if (delta.kind === 'restart') {
        draft.filter = new ReplyFilter();
        return { kind: 'clear' };
      }
      const shown = delta.kind === 'text' ? draft.filter.push(delta.text) : { text: '', reasoning: delta.text };
      return shown.text || shown.reasoning ? { kind: 'delta', ...shown } : [];
    });
  }
}

function newDraft(name: string): { readonly name: string; position?: string; filter: ReplyFilter } {
  return { name, filter: new ReplyFilter() };
}
