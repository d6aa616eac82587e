import { Controller, Get, Query, Res } from '@nestjs/common';
import {
  decisionSchema,
  type DecisionsQuery,
  decisionsQuerySchema,
  type DecisionView,
  type Explanation,
  explanationSchema,
  whyQuerySchema,
} from '@turnlane/contracts/operator';
import { Lanes } from '@turnlane/lanes';
import { LiveSettings } from '@turnlane/runtime';
import { MessageRecords } from '@turnlane/store';
import type { StoredAnswer } from '@turnlane/store';
import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { PolledStreams } from '../http/polled-streams.js';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';
import { decisionView, readCursor } from './decision-view.js';
import { explain, type Sighting } from './explanation.js';
import { findInFlight } from './in-flight.js';

const POLL_MS = 250;
/** Decisions are dated before they are committed, so a stream that kept right up would pass some by. */
const LAG_MS = 500;
const CATCH_UP_PAGE = 500;

@Controller('api')
export class ExplanationsController {
  constructor(
    private readonly messageRecords: MessageRecords,
    private readonly lanes: Lanes,
    private readonly streams: PolledStreams,
    private readonly settings: LiveSettings,
  ) {}

  @Get('why')
  @Returns({
    summary: 'What became of a message, or of the newest of a session or sender',
    schema: explanationSchema.array(),
  })
  async why(
    @Query(parsed(whyQuerySchema)) { q, session, limit }: z.infer<typeof whyQuerySchema>,
  ): Promise<Explanation[]> {
    const inFlight = (await findInFlight(this.lanes, q)).filter(({ sessionKey }) => !session || sessionKey === session);
    const { answers, decisions } = await this.messageRecords.about(await this.messageRecords.find(q, limit, session));
    const decided = decisions.map((stored) => ({
      ...stored,
      messageId: stored.messageId!,
      decision: decisionView(stored),
    }));
    const sightings = [...answers.map(sightingOf), ...inFlight, ...decided];
    return explain(sightings, this.settings.current.config.gateway.jaegerUrl).slice(0, limit);
  }

  @Get('decisions')
  @Returns({ summary: "A page of all services' decisions, oldest first", schema: decisionSchema.array() })
  decisions(@Query(parsed(decisionsQuerySchema)) query: DecisionsQuery): Promise<DecisionView[]> {
    return this.#page(query, 0);
  }

  @Get('decisions/live')
  @Returns({ summary: 'That page, and then each new decision', schema: decisionSchema, isStream: true })
  follow(@Query(parsed(decisionsQuerySchema)) query: DecisionsQuery, @Res() reply: FastifyReply): void {
    let next = query;
    this.streams.send(reply, POLL_MS, async () => {
      const page = await this.#page(next, LAG_MS);
      next = { ...next, after: page.at(-1)?.cursor ?? next.after ?? '0 - ', limit: CATCH_UP_PAGE };
      return page;
    });
  }

  async #page({ session, message, after, limit }: DecisionsQuery, lagMs: number): Promise<DecisionView[]> {
    const filter = { sessionKey: session, messageId: message, after: after ? readCursor(after) : undefined };
    return (await this.messageRecords.decisions({ ...filter, lagMs, limit })).map(decisionView);
  }
}

function sightingOf({ receivedAt, queuedAt, startedAt, repliedAt, at, ...ids }: StoredAnswer): Sighting {
  const [received, queued, started, replied, sent] = [receivedAt, queuedAt, startedAt, repliedAt, at].map((time) =>
    time?.getTime(),
  );
  return { ...ids, times: { received, queued, started, replied, sent } };
}
