import { Injectable } from '@nestjs/common';
import type { MediaRef, Reason } from '@turnlane/contracts';
import { type HeldLane, inSpan, LaneClient, noteOn } from '@turnlane/lanes';
import {
  isTakenOver,
  type LinkReading,
  linkReadingSchema,
  linksIn,
  planReading,
  type Reading,
  readingSchema,
  transcriptOf,
  understoodText,
} from '@turnlane/rules';
import { Logger } from '@turnlane/runtime';
import pLimit from 'p-limit';
import { Outbox } from '../output/outbox.js';
import type { RunContext } from '../core/run-context.js';
import type { QueuedEntry } from '../core/session-queue.js';
import { AttachmentReader } from './attachment-reader.js';
import { LinkReader } from './link-reader.js';
import { remembered } from './remembered.js';

const SURPLUS: Reading = {
  kind: 'other',
  failure: { excuse: 'surplus', cause: 'the message has more of its kind than attachments.maxAttachments' },
};

/** A message with its attachments and links put into words. */
export interface Understood {
  /** What the agent reads. The sender's own text is never changed, so nothing in here can be a command. */
  readonly textForAgent: string;
  readonly transcript?: string;
  /** The attachments that were stored, in order. */
  readonly media: readonly MediaRef[];
}

const readingNote = ({ entry }: QueuedEntry, index: number): string => noteOn(entry, `attachment:${index}`);

/** The names of the notes about attachments that a provider failed to read. */
export function failedReadings(lane: Pick<HeldLane<unknown>, 'note'>, turns: readonly QueuedEntry[]): string[] {
  return turns
    .flatMap((queued) => queued.turn.message.attachments.map((_, index) => readingNote(queued, index)))
    .filter((name) => lane.note(name, readingSchema)?.failure?.excuse === 'failed');
}

/** Reads what a message carries, before the agent does. */
@Injectable()
export class Understanding {
  constructor(
    private readonly attachments: AttachmentReader,
    private readonly links: LinkReader,
    private readonly client: LaneClient,
    private readonly log: Logger,
  ) {}

  async of(context: RunContext, queued: QueuedEntry): Promise<Understood> {
    const { message } = queued.turn;
    const { links: linkSettings, media } = context.settings.config.tools;
    const urls = linkSettings.enabled ? linksIn(message.text, linkSettings.maxLinks) : [];
    if (message.attachments.length + urls.length === 0)
      return { textForAgent: message.textForAgent ?? message.text, media: [] };

    const [readings, links] = await inSpan('understand', {}, () =>
      Promise.all([this.#readAttachments(context, queued), this.#readLinks(context, queued, urls)]),
    );
    const transcript = transcriptOf(readings);
    const { session, lane } = context.queue;
    if (transcript && media.audio.echoTranscript && !isTakenOver(session, lane.now() * 1000)) {
      const echo = { text: `Transcript: ${transcript}`, hasMore: true };
      await new Outbox(context, this.client).reply(`${queued.entry.id}:transcript`, echo);
    }
    return {
      textForAgent: understoodText(message, readings, links),
      transcript,
      media: readings.flatMap(({ media }) => media ?? []),
    };
  }

  async #readAttachments(context: RunContext, queued: QueuedEntry): Promise<Reading[]> {
    const { message } = queued.turn;
    const { config } = context.settings;
    const inTurn = pLimit(config.tools.media.concurrency);
    const readings = await Promise.all(
      planReading(message.attachments, config).map(async (kind, index): Promise<Reading> => {
        if (kind === 'other') return { kind };
        if (kind === 'surplus') return SURPLUS;
        const read = (): Promise<Reading> => this.attachments.read(context, message, message.attachments[index]!, kind);
        return inTurn(() => remembered(context.queue.lane, readingNote(queued, index), readingSchema, read));
      }),
    );
    const causes = readings.flatMap(({ failure }, index) =>
      failure ? `Attachment ${index + 1}: ${failure.cause}` : [],
    );
    await this.#report(context, queued, 'media-understanding', causes);
    return readings;
  }

  async #readLinks(context: RunContext, queued: QueuedEntry, urls: readonly string[]): Promise<LinkReading[]> {
    const links = await Promise.all(
      urls.map((url, index) =>
        remembered(context.queue.lane, noteOn(queued.entry, `link:${index}`), linkReadingSchema, () =>
          this.links.read(context, url),
        ),
      ),
    );
    const causes = (isBlocked: boolean): string[] =>
      links.flatMap((link) => ('cause' in link && link.isBlocked === isBlocked ? link.cause : []));
    await this.#report(context, queued, 'link_blocked', causes(true));
    await this.#report(context, queued, 'link_failed', causes(false));
    return links;
  }

  async #report({ queue }: RunContext, queued: QueuedEntry, reason: Reason, causes: string[]): Promise<void> {
    if (causes.length === 0) return;
    this.log.error({ sessionKey: queue.lane.key, causes }, reason);
    await queue.record([queued], reason, causes.join('\n'));
  }
}
