import { SIDE_REASONS } from '@turnlane/contracts';
import { type DecisionView, type Explanation, type Stage, STAGES } from '@turnlane/contracts/operator';

/** One piece of evidence about a message: a decision, a reply that was sent, or an entry that is still in a lane. */
export interface Sighting {
  readonly channel: string | null;
  readonly accountId: string | null;
  readonly conversationId: string | null;
  readonly messageId: string;
  readonly senderId?: string | null;
  readonly sessionKey?: string | null;
  readonly traceId?: string | null;
  /** In epoch milliseconds. */
  readonly times?: Partial<Record<Stage, number>>;
  readonly decision?: DecisionView;
  /** What it is waiting for, in a sentence. */
  readonly waiting?: string;
}

/** These say nothing about whether the message gets an answer. */
const ASIDES = new Set<string>(['duplicate', 'rate_limited', ...SIDE_REASONS]);

/** One explanation for each message that was sighted, newest first. */
export function explain(sightings: readonly Sighting[], jaegerUrl: string | undefined): Explanation[] {
  const byMessage = Map.groupBy(sightings, ({ channel, accountId, conversationId, messageId }) =>
    JSON.stringify([channel, accountId, conversationId, messageId]),
  );
  return [...byMessage.values()].map((own) => explainOne(own, jaegerUrl)).sort((a, b) => b.at.localeCompare(a.at));
}

function explainOne(sightings: Sighting[], jaegerUrl: string | undefined): Explanation {
  const { channel, accountId, conversationId, messageId } = sightings[0]!;
  const known = (field: 'senderId' | 'sessionKey' | 'traceId'): string | null =>
    sightings.find((sighting) => sighting[field])?.[field] ?? null;

  const decisions = sightings.flatMap(({ decision }) => decision ?? []);
  // An answer may come in several replies. It begins with the first of them, and is sent with the last.
  const stages = (Object.keys(STAGES) as Stage[]).flatMap((name) => {
    const times = sightings.flatMap(({ times }) => times?.[name] ?? []);
    const pick = name === 'sent' ? Math.max : Math.min;
    return times.length > 0 ? { name, at: new Date(pick(...times)).toISOString() } : [];
  });
  const traceId = known('traceId');
  return {
    at: [...stages, ...decisions].map(({ at }) => at).sort()[0]!,
    channel,
    accountId,
    conversationId,
    messageId,
    senderId: known('senderId'),
    sessionKey: known('sessionKey'),
    ...outcomeOf(sightings, stages, decisions),
    stages,
    decisions,
    traceId,
    traceUrl: traceId && jaegerUrl ? `${jaegerUrl.replace(/\/$/, '')}/trace/${traceId}` : null,
  };
}

function outcomeOf(
  sightings: Sighting[],
  stages: Explanation['stages'],
  decisions: DecisionView[],
): Pick<Explanation, 'outcome' | 'summary'> {
  const waiting = sightings.findLast((sighting) => sighting.waiting)?.waiting;
  if (waiting) return { outcome: 'in_flight', summary: waiting };

  const sent = stages.find(({ name }) => name === 'sent');
  // What is sent after a refusal or a failed run is a notice, but after a failed delivery it is the retry.
  const isOvertaken = ({ reason, at }: DecisionView): boolean => reason === 'delivery_failed' && !!sent && sent.at > at;
  const verdict = decisions.findLast((decision) => !ASIDES.has(decision.reason) && !isOvertaken(decision));
  if (verdict || !sent) return { outcome: 'unanswered', summary: (verdict ?? decisions.at(-1)!).meaning };
  const seconds = (Date.parse(sent.at) - Date.parse(stages[0]!.at)) / 1000;
  return { outcome: 'answered', summary: `Answered in ${seconds.toFixed(seconds < 1 ? 2 : 1)} s.` };
}
