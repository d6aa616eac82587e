import { randomUUID } from 'node:crypto';
import { Body, ConflictException, Controller, Delete, Get, NotFoundException, Post, Put } from '@nestjs/common';
import { storable } from '@turnlane/channels';
import { type Route, routeOf, SESSION } from '@turnlane/contracts';
import {
  type HandBack,
  handBackSchema,
  type OperatorReply,
  operatorReplySchema,
  type Takeover,
  type TakeoverList,
  takeoverListSchema,
  takeoverSchema,
} from '@turnlane/contracts/operator';
import { Lanes, peek } from '@turnlane/lanes';
import { agentIdIn, namesSession, operatorTurn } from '@turnlane/rules';
import { LiveSettings, SessionInbox, Signals } from '@turnlane/runtime';
import { SessionControls, Sessions, Takeovers } from '@turnlane/store';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';
import { SessionKey } from '../sessions/session-key.js';

const MINUTE_US = 60_000_000;
const MAX_TURNS_SEARCHED = 20;

@Controller('api/takeovers')
export class TakeoversController {
  constructor(
    private readonly settings: LiveSettings,
    private readonly takeovers: Takeovers,
    private readonly sessions: Sessions,
    private readonly sessionControls: SessionControls,
    private readonly lanes: Lanes,
    private readonly inbox: SessionInbox,
    private readonly signals: Signals,
  ) {}

  @Get()
  @Returns({ summary: "List the takeovers, and the agents' requests for one", schema: takeoverListSchema })
  async list(): Promise<TakeoverList> {
    const [keys, requests] = await Promise.all([this.takeovers.current(Date.now() * 1000), this.takeovers.requests()]);
    return {
      takeovers: (await Promise.all(keys.map((key) => this.#describe(key)))).filter((found) => found !== undefined),
      requests: requests.map((request) => ({ ...request, requestedAt: request.requestedAt.toISOString() })),
    };
  }

  @Put(':key')
  @Returns({ summary: 'Take a conversation over. Its run stops, and the agent stays silent', schema: takeoverSchema })
  async take(@SessionKey() key: string): Promise<Takeover> {
    if (!(await this.#routeOf(key))) throw new NotFoundException(`Nobody has written to a session "${key}".`);
    const { nowUs } = await this.lanes.extent(SESSION, key);
    await this.takeovers.take(key, nowUs, this.#idleEnd(nowUs));
    await Promise.all([this.signals.send('session-changed', key), this.lanes.wake(SESSION, key)]);
    return (await this.#describe(key))!;
  }

  @Post(':key/replies')
  @Returns({ summary: 'Write to the chat as the bot. Answers 409 unless it is taken over', schema: takeoverSchema })
  async reply(
    @SessionKey() key: string,
    @Body(parsed(operatorReplySchema)) { text, id = randomUUID() }: OperatorReply,
  ): Promise<Takeover> {
    const { nowUs } = await this.lanes.extent(SESSION, key);
    const takeover = (await this.takeovers.moveEnd(key, nowUs, this.#idleEnd(nowUs))) && (await this.#describe(key));
    if (!takeover) throw new ConflictException(`"${key}" is not taken over. Take it over first.`);
    const payload = operatorTurn(agentIdIn(key), takeover.route, id, storable(text), Date.now());
    await this.inbox.add(key, { id, payload });
    return takeover;
  }

  @Delete(':key')
  @Returns({ summary: "Hand a conversation back, or dismiss the agent's request", schema: handBackSchema })
  async handBack(@SessionKey() key: string): Promise<HandBack> {
    const { nowUs } = await this.lanes.extent(SESSION, key);
    const wasTakenOver = await this.takeovers.moveEnd(key, nowUs, nowUs);
    const wasRequested = await this.takeovers.dismiss(key);
    if (!wasTakenOver && !wasRequested) throw new NotFoundException(`"${key}" is neither taken over nor asking to be.`);
    await this.lanes.wake(SESSION, key);
    return { sessionKey: key, wasTakenOver };
  }

  #idleEnd(nowUs: number): number {
    return nowUs + this.settings.current.config.takeover.idleMinutes * MINUTE_US;
  }

  /** Undefined if the session has been erased since it was taken over. */
  async #describe(sessionKey: string): Promise<Takeover | undefined> {
    const [session, route] = await Promise.all([this.sessions.find(sessionKey), this.#routeOf(sessionKey)]);
    if (!session || !route) return undefined;
    const timeOf = (us = 0): string => new Date(us / 1000).toISOString();
    return { sessionKey, route, takenAt: timeOf(session.takenOverAtUs), endsAt: timeOf(session.takenOverUntilUs) };
  }

  /** Where a person last wrote. The lane comes first, because a message leaves it only once it is in the transcript. */
  async #routeOf(key: string): Promise<Route | undefined> {
    const { entries } = await peek(this.lanes, SESSION, key, MAX_TURNS_SEARCHED);
    const waiting = entries.findLast(({ payload }) => !payload.internal && !namesSession(payload.message));
    return waiting ? routeOf(waiting.payload.message) : this.sessionControls.lastRoute(key);
  }
}
