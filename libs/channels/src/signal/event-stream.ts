import type { AcceptEvents, ChannelEvent, ChannelHost } from '@turnlane/contracts';
import { createParser } from 'eventsource-parser';
import { parseJson } from '../json.js';
import type { Daemon } from './daemon.js';
import { readEvent } from './envelope.js';

/** Three of the daemon's keep-alives. */
const MAX_SILENCE_MS = 45_000;
const RETRY_EVERY_MS = 250;

/**
 * The daemon forgets an event once it has written it, so ours is the only copy. Events are therefore read as soon as
 * they come, and kept until they are stored. When storing fails we hang up, which leaves later messages with Signal.
 */
export class EventStream {
  readonly #unstored: ChannelEvent[] = [];
  #retry?: NodeJS.Timeout;
  #isClosed = false;

  constructor(
    private readonly daemon: Daemon,
    private readonly host: ChannelHost,
  ) {}

  async listen(accept: AcceptEvents, stop: AbortSignal): Promise<void> {
    if (this.#unstored.length > 0) throw new Error('Messages that signal-cli has handed over still wait to be stored.');

    const hangUp = new AbortController();
    const silence = setTimeout(() => hangUp.abort(new Error('signal-cli has gone silent.')), MAX_SILENCE_MS);
    const decoder = new TextDecoder();
    const parser = createParser({ onEvent: ({ data }) => this.#keep(data) });
    let stored = Promise.resolve();
    try {
      const chunks = await this.daemon.subscribe(AbortSignal.any([stop, hangUp.signal]));
      this.host.noteConnected();
      for await (const chunk of chunks) {
        silence.refresh();
        parser.feed(decoder.decode(chunk, { stream: true }));
        stored = stored.then(() => this.#store(accept));
        stored.catch((error: unknown) => hangUp.abort(error));
      }
      throw new Error('signal-cli ended its event stream.');
    } catch (error) {
      if (!stop.aborted) throw error;
    } finally {
      clearTimeout(silence);
      await stored.catch(() => this.#storeLater(accept));
    }
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#retry);
    const { length: count } = this.#unstored;
    if (count > 0)
      this.host.log.error({ count }, 'Events from Signal could not be stored before shutdown, and are lost');
  }

  #keep(data: string): void {
    const event = readEvent(parseJson(data), this.daemon.account);
    if (event) this.#unstored.push(event);
  }

  async #store(accept: AcceptEvents): Promise<void> {
    const events = [...this.#unstored];
    if (events.length > 0) await accept(events);
    this.#unstored.splice(0, events.length);
  }

  /** Goes on outside `listen`, because the lease may never come back to this replica. */
  #storeLater(accept: AcceptEvents): void {
    if (this.#isClosed) return;
    this.#retry = setTimeout(() => void this.#store(accept).catch(() => this.#storeLater(accept)), RETRY_EVERY_MS);
  }
}
