import { findChannel } from '@turnlane/channels';
import {
  INBOUND,
  type InboundMessage,
  MODEL_WAIT,
  type ModelWait,
  modelWaitSchema,
  OUTBOUND,
  SESSION,
} from '@turnlane/contracts';
import { type Entry, type Lanes, peekNote, searchBacklog } from '@turnlane/lanes';
import type { Sighting } from './explanation.js';

/** The messages that are still in the lanes, and have `term` as their id, session or sender. In the pipeline's order. */
export async function findInFlight(lanes: Lanes, term: string): Promise<Sighting[]> {
  // A sender's id is stored without its channel.
  const [prefix = '', ...rest] = term.split(':');
  const search = findChannel(prefix) ? rest.join(':') : term;
  const sightings: Sighting[] = [];

  // One after the other, so that nothing slips between two looks.
  for (const { entry } of await searchBacklog(lanes, INBOUND, search)) {
    if (entry.payload.kind !== 'message') continue;
    const { message } = entry.payload;
    const times = { received: message.receivedAt ?? appendedAt(entry) };
    sightings.push({ ...idsOf(message, entry), times, waiting: 'It waits for a pipeline worker.' });
  }
  for (const { key, entry } of await searchBacklog(lanes, SESSION, search)) {
    const { message } = entry.payload;
    const times = { received: message.receivedAt, queued: appendedAt(entry) };
    const waiting = describeSession(await peekNote(lanes, SESSION, key, MODEL_WAIT, modelWaitSchema));
    sightings.push({ ...idsOf(message, entry), sessionKey: key, times, waiting });
  }
  for (const { entry } of await searchBacklog(lanes, OUTBOUND, search)) {
    if (entry.payload.kind !== 'reply' || !entry.payload.answersMessageId) continue;
    const { route, answersMessageId: messageId, journey } = entry.payload;
    const { senderId, sessionKey, receivedAt: received, queuedAt: queued, startedAt: started } = journey ?? {};
    const times = { received, queued, started, replied: appendedAt(entry) };
    const waiting = 'Its reply is written, and waits for a dispatcher or for the platform.';
    sightings.push({ ...idsOf({ ...route, messageId, senderId }, entry), sessionKey, times, waiting });
  }
  return sightings.filter(({ messageId, sessionKey, senderId, channel }) =>
    [messageId, sessionKey, senderId, `${channel}:${senderId}`].includes(term),
  );
}

function describeSession(wait: ModelWait | undefined): string {
  if (!wait) return 'It is in its session: being answered, or waiting for a runner or for the run ahead of it.';
  return `Its session waits for a model, until ${new Date(wait.failsAt).toISOString()} at the latest. ${wait.detail}`;
}

type Ids = Pick<InboundMessage, 'channel' | 'accountId' | 'conversationId' | 'messageId'> & { senderId?: string };

function idsOf({ channel, accountId, conversationId, messageId, senderId }: Ids, { trace }: Entry<unknown>): Sighting {
  return { channel, accountId, conversationId, messageId, senderId, traceId: trace?.split('-')[1] };
}

function appendedAt({ appendedAtUs }: Entry<unknown>): number {
  return Math.floor(appendedAtUs / 1000);
}
