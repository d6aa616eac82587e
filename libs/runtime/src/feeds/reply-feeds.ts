import { Injectable } from '@nestjs/common';
import type { OutboundPart } from '@turnlane/contracts';
import { Feeds, Lanes } from '@turnlane/lanes';

/** Replies that a client fetches from us, on any replica, kept for an hour under the message that they answer. */
@Injectable()
export class ReplyFeeds {
  readonly #feeds: Feeds<OutboundPart>;

  constructor(lanes: Lanes) {
    this.#feeds = new Feeds(lanes);
  }

  add(part: OutboundPart): Promise<void> {
    return this.#feeds.add(`replies:${part.answersMessageId}`, part);
  }

  /** A part that was added twice, after a crash, is returned once. */
  async read(messageId: string): Promise<OutboundPart[]> {
    const { entries } = await this.#feeds.after(`replies:${messageId}`);
    return [...new Map(entries.map(({ item }) => [item.id, item])).values()];
  }
}
