import { type ChannelAdapter, type Route, type SendOutcome, USER_PREFIX } from '@turnlane/contracts';
import { LRUCache } from 'lru-cache';
import { type FailedSend, unposted } from './send-outcome.js';

type Sending = Pick<ChannelAdapter, 'send' | 'sendFile' | 'settle'>;
type Call<Content> = (route: Route, content: Content) => Promise<SendOutcome>;

/**
 * Lets `calls` write to `user:<id>`, on a platform whose direct chats have ids of their own.
 *
 * @param open Asks the platform for the id of the chat with a user. It never throws.
 */
export function reachingUsers<Calls extends Sending>(
  calls: Calls,
  open: (userId: string) => Promise<string | FailedSend>,
): Calls {
  const chats = new LRUCache<string, string>({ max: 1000 });

  function reaching<Content>(call: Call<Content>, ifUnopened: (failure: FailedSend) => FailedSend): Call<Content> {
    const toUser: Call<Content> = async (route, content) => {
      const userId = route.conversationId.slice(USER_PREFIX.length);
      const conversationId = chats.get(userId) ?? (await open(userId));
      if (typeof conversationId !== 'string') return ifUnopened(conversationId);
      chats.set(userId, conversationId);
      return call({ ...route, conversationId }, content);
    };
    return (route, content) => (route.conversationId.startsWith(USER_PREFIX) ? toUser : call)(route, content);
  }

  return {
    ...calls,
    send: reaching(calls.send.bind(calls), unposted),
    ...(calls.sendFile && { sendFile: reaching(calls.sendFile.bind(calls), unposted) }),
    ...(calls.settle && { settle: reaching(calls.settle.bind(calls), ({ reason }) => ({ kind: 'unknown', reason })) }),
  };
}
