import { Injectable } from '@nestjs/common';
import {
  OUTBOUND,
  type OutboundPart,
  type Reply,
  type ReplyFile,
  type ReplyPart,
  type Route,
  type SendOutcome,
} from '@turnlane/contracts';
import { encodeEntry, type Entry, type NewEntry, type Step } from '@turnlane/lanes';
import { type DeliveryVerdict, judgeSend, type Progress, quoteFor, whyUnspoken } from '@turnlane/rules';
import { type Account, ChannelAccounts, DecisionLog, Hooks, Logger } from '@turnlane/runtime';
import { DeadLetters } from '@turnlane/store';
import { AnswerLog } from './answer-log.js';
import { draftNote, shownDraft, withdrawalNote } from './draft-notes.js';
import { Files } from './files.js';
import type { OutboundLane } from './outbound-lane.js';
import { Pacing, refusalNote } from './pacing.js';
import { Parts } from './parts.js';
import { Platforms } from './platforms.js';
import { progressNote, progressOf } from './progress.js';
import { replySubject } from './reply-subject.js';

const DIED_WHILE_SENDING: SendOutcome = {
  kind: 'unknown',
  reason: 'A dispatcher stopped before it recorded the outcome.',
};

/** A reply, and how far it has come. */
interface Delivery {
  readonly lane: OutboundLane;
  readonly entry: Entry<Reply>;
  readonly account: Account;
  readonly progress: Progress;
}

interface TextDelivery extends Delivery {
  readonly parts: readonly ReplyPart[];
}

/** Sends replies part by part, and keeps each one's progress on its lane. */
@Injectable()
export class Deliveries {
  readonly #parts = new Parts();

  constructor(
    private readonly accounts: ChannelAccounts,
    private readonly files: Files,
    private readonly pacing: Pacing,
    private readonly platforms: Platforms,
    private readonly deadLetters: DeadLetters,
    private readonly decisions: DecisionLog,
    private readonly answers: AnswerLog,
    private readonly hooks: Hooks,
    private readonly log: Logger,
  ) {}

  async sendNextPart(lane: OutboundLane, entry: Entry<Reply>): Promise<Step> {
    const { route, delayMs, file, hasMore } = entry.payload;
    const stored = progressOf(lane, entry);
    if (!stored && delayMs) return { notes: progressNote(entry, { part: 0, notBefore: lane.now() + delayMs }) };
    const progress = stored ?? { part: 0 };
    if ((progress.notBefore ?? 0) > lane.now()) return { waitUntil: progress.notBefore };

    const account = this.accounts.find(route);
    if (!account) return this.#fail(lane, entry, progress, 'The account is no longer configured.');
    if (file && !progress.isUnspoken) return this.#sendFile({ lane, entry, account, progress }, file);
    const parts = await this.#parts.of(lane, entry, account);
    if (parts.length === 0) {
      // Blank Markdown in the middle of an answer does not make the answer a silent one.
      if (!hasMore && !file) await this.decisions.record(replySubject(entry), 'silent_reply');
      return { done: [entry] };
    }

    const delivery = { lane, entry, account, parts, progress };
    if (progress.isSending) return this.#judge(delivery, DIED_WHILE_SENDING);
    const outage = await this.#outageBeforeRepeat(delivery);
    if (outage) return this.#judge(delivery, outage);
    return (await this.pacing.wait(lane, account, routeNow(entry.payload, progress))) ?? this.#attempt(delivery);
  }

  async #sendFile(delivery: Delivery, file: ReplyFile): Promise<Step> {
    const { lane, entry, account, progress } = delivery;
    const wait = !progress.isSending && (await this.pacing.wait(lane, account, routeNow(entry.payload, progress)));
    if (wait) return wait;
    const outcome = progress.isSending ? DIED_WHILE_SENDING : await this.#upload(delivery, file);
    const verdict = await this.#verdictOn(delivery, outcome);
    const reason = file.isSpeech && whyUnspoken(outcome, verdict, account.settings.retry);
    if (!reason) return this.#carryOut(delivery, outcome, verdict, 1);

    await this.decisions.record(replySubject(entry), 'tts_failed', reason);
    const text = { part: 0, movedTo: progress.movedTo, isUnspoken: true };
    return { notes: { ...progressNote(entry, text), ...refusalNote(lane, outcome) } };
  }

  /** A part has one repeat, which must not be spent while the whole platform answers with errors. */
  async #outageBeforeRepeat({ account, progress }: Delivery): Promise<SendOutcome | undefined> {
    const reason = progress.isRepeat && (await this.platforms.whyDown(account));
    return reason ? { kind: 'retry', reason } : undefined;
  }

  async #upload(delivery: Delivery, file: ReplyFile): Promise<SendOutcome> {
    const { lane, entry, account, progress } = delivery;
    const outage = await this.#outageBeforeRepeat(delivery);
    if (outage) return outage;
    const loaded = await this.files.load(file, account);
    if ('kind' in loaded) return loaded;
    await lane.save({ notes: progressNote(entry, { ...progress, isSending: true }) });
    const quoteMessageId = quoteFor(entry.payload.quote, progress)?.messageId;
    const route = routeNow(entry.payload, progress);
    return this.platforms.postFile(account, route, { ...loaded, id: `${entry.id}:file`, quoteMessageId });
  }

  async #attempt(delivery: TextDelivery): Promise<Step> {
    const { lane, entry, account, progress } = delivery;
    const { replaces } = entry.payload;
    const route = routeNow(entry.payload, progress);
    const draft = replaces && progress.part === 0 ? shownDraft(lane, replaces) : undefined;
    if (!replaces || !draft?.messageId || draft.isWithdrawn) {
      await lane.save({ notes: progressNote(entry, { ...progress, isSending: true }) });
      return this.#judge(delivery, await this.platforms.post(account, route, partOf(delivery)));
    }

    // An edit is safe to repeat, so it is not marked as being sent.
    const outcome = await this.platforms.post(account, route, partOf(delivery), draft.messageId);
    if (outcome.kind === 'rejected' || outcome.kind === 'unknown') return { notes: withdrawalNote(lane, replaces) };
    const step = await this.#judge(delivery, outcome);
    return outcome.kind === 'sent' ? { ...step, notes: { ...step.notes, ...draftNote(replaces, undefined) } } : step;
  }

  async #judge(delivery: TextDelivery, reported: SendOutcome): Promise<Step> {
    const { entry, account, parts, progress } = delivery;
    const settled =
      reported.kind === 'unknown'
        ? await this.platforms.settle(account, routeNow(entry.payload, progress), partOf(delivery))
        : undefined;
    const outcome = settled ?? reported;
    return this.#carryOut(delivery, outcome, await this.#verdictOn(delivery, outcome), parts.length);
  }

  async #verdictOn({ lane, entry, account, progress }: Delivery, outcome: SendOutcome): Promise<DeliveryVerdict> {
    if (outcome.kind === 'unknown')
      await this.decisions.record(
        replySubject(entry),
        'delivery_uncertain',
        `Part ${progress.part + 1}: ${outcome.reason}`,
      );

    return judgeSend(progress, outcome, {
      now: lane.now(),
      retry: account.settings.retry,
      random: Math.random(),
      quote: quoteFor(entry.payload.quote, progress),
    });
  }

  async #carryOut(
    { lane, entry, progress }: Delivery,
    outcome: SendOutcome,
    verdict: DeliveryVerdict,
    partCount: number,
  ): Promise<Step> {
    const refusal = refusalNote(lane, outcome);
    if (verdict.kind === 'fail')
      return { ...(await this.#fail(lane, entry, progress, verdict.reason)), notes: refusal };
    if (verdict.progress.part < partCount) return { notes: { ...progressNote(entry, verdict.progress), ...refusal } };
    this.answers.record(entry, lane.now());
    await this.hooks.sent(entry, lane, outcome);
    return { done: [entry] };
  }

  /** What was not sent becomes a dead letter, which an operator can retry. Later replies go on. */
  async #fail(lane: OutboundLane, entry: Entry<Reply>, progress: Progress, reason: string): Promise<Step> {
    const rest = restOf(entry, this.#parts.stored(lane, entry), progress);
    const letter = { lane: OUTBOUND.name, key: lane.key, position: entry.position, error: this.log.mask(reason) };
    await this.deadLetters.add({ ...letter, entry: encodeEntry(rest) });
    await this.decisions.record(replySubject(entry), 'delivery_failed', reason);
    await this.hooks.sent(entry, lane, { kind: 'rejected', reason });
    return { done: [entry] };
  }
}

function routeNow({ route }: Reply, { movedTo }: Progress): Route {
  return movedTo ? { ...route, conversationId: movedTo } : route;
}

function partOf({ entry: { id, payload }, parts, progress }: TextDelivery): OutboundPart {
  const { text, plain, styles } = parts[progress.part]!;
  const formatted = payload.isMarkdown === true && !progress.isPlain;
  return {
    id: `${id}:${progress.part}`,
    text: formatted ? text : plain,
    formatted,
    styles: formatted ? styles : undefined,
    quoteMessageId: quoteFor(payload.quote, progress)?.messageId,
    answersMessageId: payload.answersMessageId,
    last: progress.part === parts.length - 1 && !payload.hasMore,
  };
}

/** The reply without the parts that the chat already has. Under its old id, the rest would take those parts' ids. */
function restOf(entry: Entry<Reply>, parts: ReplyPart[] | undefined, progress: Progress): NewEntry<Reply> {
  if (!parts || progress.part === 0) return entry;
  const { quote, delayMs, replaces, file, ...reply } = entry.payload;
  return {
    id: `${entry.id}:from:${progress.part}`,
    trace: entry.trace,
    payload: { ...reply, text: '', parts: parts.slice(progress.part), quote: quoteFor(quote, progress) },
  };
}
