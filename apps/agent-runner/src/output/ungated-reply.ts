import { conversationKey, OUTBOUND, type Reply, type ReplyContent, type Route, routeOf } from '@turnlane/contracts';
import type { LaneClient, Source } from '@turnlane/lanes';

export interface UngatedReply extends ReplyContent, Pick<Reply, 'answersMessageId'> {
  /** The same on any runner that says this, so that the chat gets it once. */
  readonly id: string;
  readonly to: Route;
}

/** Sends what is no run's output, as a command's reply is: no send policy, `/stop` or takeover holds it back. */
export function sendUngated(client: LaneClient, source: Source, { id, to, ...reply }: UngatedReply): Promise<unknown> {
  const payload = { kind: 'reply', route: routeOf(to), ...reply } as const;
  return client.append(OUTBOUND, conversationKey(to), { id, payload }, source);
}
