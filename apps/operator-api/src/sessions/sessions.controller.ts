import { Body, Controller, Delete, Get, NotFoundException, Put, Query, Res } from '@nestjs/common';
import {
  erasureSchema,
  liveQuerySchema,
  sendDefaultSchema,
  type Session,
  sessionEventSchema,
  type SessionPage,
  sessionPageSchema,
  sessionSchema,
  type SessionsQuery,
  sessionsQuerySchema,
  type TranscriptPage,
  transcriptPageSchema,
  type TranscriptQuery,
  transcriptQuerySchema,
} from '@turnlane/contracts/operator';
import { DraftFeeds, Signals } from '@turnlane/runtime';
import { MessageRecords, SessionDirectory } from '@turnlane/store';
import type { SessionListing } from '@turnlane/store';
import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { PolledStreams } from '../http/polled-streams.js';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';
import { SessionEraser } from './session-eraser.js';
import { SessionFollower } from './session-follower.js';
import { SessionKey } from './session-key.js';
import { SessionReader } from './session-reader.js';

const POLL_MS = 100;

type SendDefault = z.infer<typeof sendDefaultSchema>;

@Controller('api/sessions')
export class SessionsController {
  constructor(
    private readonly sessionDirectory: SessionDirectory,
    private readonly messageRecords: MessageRecords,
    private readonly reader: SessionReader,
    private readonly eraser: SessionEraser,
    private readonly streams: PolledStreams,
    private readonly drafts: DraftFeeds,
    private readonly signals: Signals,
  ) {}

  @Get()
  @Returns({ summary: 'List sessions, the most recently active first', schema: sessionPageSchema })
  async list(@Query(parsed(sessionsQuerySchema)) { search, cursor, limit }: SessionsQuery): Promise<SessionPage> {
    const [at, id] = cursor?.split('-') ?? [];
    const before = id ? { activeAt: new Date(Number(at)), id } : undefined;
    const found = await this.sessionDirectory.list({ search, before, limit: limit + 1 });
    const last = found.length > limit ? found[limit - 1] : undefined;
    return {
      sessions: await this.reader.describe(found.slice(0, limit)),
      next: last ? `${last.activeAt.getTime()}-${last.id}` : null,
    };
  }

  @Get(':key')
  @Returns({ summary: 'One session', schema: sessionSchema })
  async get(@SessionKey() key: string): Promise<Session> {
    return (await this.reader.describe([await this.#find(key)]))[0]!;
  }

  @Get(':key/transcript')
  @Returns({ summary: 'A page of its transcript', schema: transcriptPageSchema })
  async transcript(
    @SessionKey() key: string,
    @Query(parsed(transcriptQuerySchema)) query: TranscriptQuery,
  ): Promise<TranscriptPage> {
    const session = await this.sessionDirectory.find(key);
    return session ? this.reader.transcript(session, query) : { steps: [], hasMore: false };
  }

  @Get(':key/live')
  @Returns({ summary: 'Follow it as it streams', schema: sessionEventSchema, isStream: true })
  follow(
    @SessionKey() key: string,
    @Query(parsed(liveQuerySchema)) { after }: { after?: number },
    @Res() reply: FastifyReply,
  ): void {
    const { sessionDirectory, reader, drafts, signals } = this;
    const follower = new SessionFollower({ sessionDirectory, reader, drafts, signals }, key, after);
    this.streams.send(reply, POLL_MS, () => follower.poll());
  }

  @Put(':key/send-default')
  @Returns({ summary: 'Store whether its replies are sent, unless `/send` says', schema: sendDefaultSchema })
  async setSendDefault(
    @SessionKey() key: string,
    @Body(parsed(sendDefaultSchema)) { sendDefault }: SendDefault,
  ): Promise<SendDefault> {
    await this.#find(key);
    await this.sessionDirectory.setSendDefault(key, sendDefault);
    return { sendDefault };
  }

  @Delete(':key')
  @Returns({ summary: 'Stop it and its children, and erase all of them but its settings', schema: erasureSchema })
  async erase(@SessionKey() key: string): Promise<z.infer<typeof erasureSchema>> {
    // A group in which the agent has never been asked has pending history and decisions, but no session yet.
    const decisions = await this.messageRecords.decisions({ sessionKey: key, lagMs: 0, limit: 1 });
    if (decisions.length === 0) await this.#find(key);
    return { key, steps: await this.eraser.erase(key) };
  }

  async #find(key: string): Promise<SessionListing> {
    const session = await this.sessionDirectory.find(key);
    if (!session) throw new NotFoundException(`There is no session ${key}; see \`turnlane sessions list\`.`);
    return session;
  }
}
