import type { AcceptEvents, ChannelEvent, Log } from '@turnlane/contracts';
import { GatewayDispatchEvents, type GatewayDispatchPayload } from 'discord-api-types/v10';
import { z } from 'zod';
import { malformed } from '../malformed.js';
import { missedMessages } from './backfill.js';
import { confirmCommand, deferCommand } from './commands.js';
import type { Cursor, Mark } from './cursor.js';
import type { Directory } from './directory.js';
import { type Interaction, interactionSchema, messageSchema } from './dispatch-schema.js';
import { readCommand, readMessage } from './messages.js';
import type { RestApi } from './rest-api.js';

export interface FeedOptions {
  readonly api: RestApi;
  readonly directory: Directory;
  readonly cursor: Cursor;
  readonly accept: AcceptEvents;
  readonly log: Log;
}

/** A dispatch that waits for its turn. */
export interface Arrival {
  readonly dispatch: GatewayDispatchPayload;
  readonly command?: { readonly interaction: Interaction; readonly deferred: Promise<unknown> };
}

interface Reading {
  readonly event: ChannelEvent;
  readonly mark?: Mark;
}

/** News of the session and of how guilds are laid out, which is about no conversation. */
const HOUSEKEEPING = /^(?:READY|RESUMED|GUILD_|CHANNEL_|THREAD_|STAGE_|VOICE_)/;

const readySchema = z.object({ session_id: z.string(), resume_gateway_url: z.url() });

/** Turns dispatches into stored events, and moves the cursor up behind them. */
export class Feed {
  constructor(
    private readonly options: FeedOptions,
    private readonly signal: AbortSignal,
  ) {}

  /** A command is deferred on arrival, since it has three seconds however much is ahead of it. */
  greet(dispatch: GatewayDispatchPayload): Arrival {
    const isInteraction = dispatch.t === GatewayDispatchEvents.InteractionCreate;
    const interaction = isInteraction && interactionSchema.safeParse(dispatch.d).data;
    if (!interaction) return { dispatch };
    return { dispatch, command: { interaction, deferred: deferCommand(this.options.api, interaction) } };
  }

  /** Must be given the arrivals in order, one batch at a time. */
  async store(arrivals: readonly Arrival[]): Promise<void> {
    const { cursor } = this.options;
    const readings: Reading[] = [];
    let { session } = cursor;
    for (const { dispatch, command } of arrivals) {
      if (dispatch.t === GatewayDispatchEvents.Ready) {
        const { session_id, resume_gateway_url } = readySchema.parse(dispatch.d);
        session = { id: session_id, url: resume_gateway_url, sequence: 0 };
        await this.#backfill();
        // If the rest of this batch cannot be stored, only a resume brings it again.
        cursor.session = { ...session, sequence: dispatch.s };
      }
      if (session && dispatch.s > session.sequence) session = { ...session, sequence: dispatch.s };
      if (command) readings.push({ event: readCommand(command.interaction, this.options.directory.bot) });
      else if (!HOUSEKEEPING.test(dispatch.t)) readings.push(await this.#read(dispatch));
    }
    await this.#keep(readings);
    cursor.session = session;
    for (const { command } of arrivals) if (command) void this.#confirm(command);
  }

  /** A new session is told nothing of what came before it. */
  async #backfill(): Promise<void> {
    for (const mark of this.options.cursor.marks) {
      for await (const page of missedMessages(this.options.api, mark, this.signal)) {
        const readings: Reading[] = [];
        for (const message of page) readings.push(await this.#readMessage(message));
        await this.#keep(readings);
      }
    }
  }

  async #keep(readings: readonly Reading[]): Promise<void> {
    if (readings.length > 0) await this.options.accept(readings.map(({ event }) => event));
    for (const { mark } of readings) if (mark) this.options.cursor.mark(mark);
  }

  async #read({ t: type, d: data }: GatewayDispatchPayload): Promise<Reading> {
    if (type === GatewayDispatchEvents.MessageCreate) return this.#readMessage(data);
    return { event: { kind: 'ignored', detail: 'an edit, a deletion or an unsupported kind of event' } };
  }

  async #readMessage(json: unknown): Promise<Reading> {
    const { directory } = this.options;
    const { data: message, error } = messageSchema.safeParse(json);
    if (error) return { event: malformed('message', error) };
    const { id: messageId, channel_id: channelId, guild_id: guildId } = message;
    const channel = guildId ? await directory.channel(channelId, this.signal) : undefined;
    return { event: readMessage(message, channel, directory.bot), mark: { channelId, guildId, messageId } };
  }

  /** Tried even if the deferral failed: a replica that has since died may have deferred this command already. */
  async #confirm({ interaction, deferred }: NonNullable<Arrival['command']>): Promise<void> {
    await deferred;
    const answer = await confirmCommand(this.options.api, interaction);
    if (answer.kind !== 'ok') this.options.log.warn({}, `A Discord command runs unconfirmed: ${answer.reason}`);
  }
}
