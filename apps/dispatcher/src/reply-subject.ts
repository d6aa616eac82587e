import type { Reply } from '@turnlane/contracts';
import type { Entry } from '@turnlane/lanes';
import { type Subject, subjectOf } from '@turnlane/runtime';

/** A decision about a reply is filed under the message that it answers. */
export function replySubject({ id, appendedAtUs, payload }: Entry<Reply>): Subject {
  const { route, run, journey, answersMessageId: messageId } = payload;
  const { senderId, receivedAt: received, queuedAt: queued, startedAt: started } = journey ?? {};
  return {
    ...subjectOf(id, { ...route, messageId, senderId }, (run ?? journey)?.sessionKey),
    times: { received, queued, started, replied: Math.floor(appendedAtUs / 1000) },
  };
}
