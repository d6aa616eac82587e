import { Injectable } from '@nestjs/common';
import {
  type ApplicationReply,
  applicationReplyOf,
  conversationKey,
  type OutboundPart,
  type Route,
} from '@turnlane/contracts';
import { type FeedPage, Feeds, Lanes } from '@turnlane/lanes';
import { Signals } from '../signals.js';

/** The stream of one conversation's replies or, with none named, of the whole account's. */
export function replyStreamOf(
  { channel, accountId }: Pick<Route, 'channel' | 'accountId'>,
  conversationId = '',
): string {
  return conversationKey({ channel, accountId, conversationId });
}

/** Replies that an application follows, on any replica. */
@Injectable()
export class ReplyStreams {
  readonly #feeds: Feeds<ApplicationReply>;

  constructor(
    lanes: Lanes,
    private readonly signals: Signals,
  ) {
    this.#feeds = new Feeds(lanes, { storage: 'stream' });
  }

  async add(route: Route, part: OutboundPart): Promise<void> {
    const streams = [replyStreamOf(route), replyStreamOf(route, route.conversationId)];
    const reply = applicationReplyOf(route.conversationId, part);
    await Promise.all(streams.map((stream) => this.#feeds.add(stream, reply, part.id)));
    await this.signals.send('replies-added', streams);
  }

  after(stream: string, position?: string): Promise<FeedPage<ApplicationReply>> {
    return this.#feeds.after(stream, position);
  }
}
