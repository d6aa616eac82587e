import { applyDecorators, Catch, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, type MessageHandler, Server } from '@nestjs/microservices';
import type { LaneKind } from '@turnlane/contracts';
import { isObservable, lastValueFrom, type Observable, throwError } from 'rxjs';
import { type ConsumerOptions, LaneConsumer } from '../consuming/consumer.js';
import type { HeldLane, Step } from '../consuming/held-lane.js';
import type { Lanes } from '../lanes.js';

const LANES = Symbol('lanes');

/** Nest would log an error and replace it with a generic one, but the lane must know an outage from a fault. */
@Catch()
class KeepError implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/** Marks a controller's method as the `LaneHandler` for a kind of lane. */
export function Drains(kind: LaneKind<unknown>): MethodDecorator {
  return applyDecorators(EventPattern(kind.name, LANES, { kind }) as MethodDecorator, UseFilters(new KeepError()));
}

/** The consumer's side of the lane transport: runs a consumer for each `@Drains` method. */
export class LaneServer extends Server implements CustomTransportStrategy {
  override transportId = LANES;
  override readonly propagatesEventHandlerErrors = true;
  #consumers: LaneConsumer<unknown>[] = [];

  constructor(
    private readonly lanes: Lanes,
    private readonly options: ConsumerOptions,
  ) {
    super();
  }

  listen(done: (error?: unknown) => void): void {
    const drains = [...this.getHandlers().values()].map((handler) => {
      const { kind } = handler.extras as { kind: LaneKind<unknown> };
      if (handler.next) throw new Error(`Two methods drain the ${kind.name} lanes. A lane has one handler.`);
      return { kind, handle: (lane: HeldLane<unknown>) => callHandler(handler, lane) };
    });
    this.#consumers = drains.map(({ kind, handle }) => new LaneConsumer(this.lanes, kind, handle, this.options));
    Promise.all(this.#consumers.map((consumer) => consumer.start())).then(() => done(), done);
  }

  /**
   * In the pipeline's order, so that a process with several services still sends what its last runs produce.
   * They share one grace period, since the process has only so long.
   */
  async close(): Promise<void> {
    const deadline = performance.now() + this.lanes.timing.graceMs;
    for (const consumer of this.#consumers.splice(0)) await consumer.stop(Math.max(0, deadline - performance.now()));
  }

  on(): never {
    throw new Error('The lane transport emits no events.');
  }

  unwrap<Client>(): Client {
    return this.lanes as Client;
  }
}

/** Not `handleEvent`, which resolves even when the handler has thrown, and so would lose the entry. */
async function callHandler(handler: MessageHandler, lane: HeldLane<unknown>): Promise<Step> {
  const result: unknown = await handler(lane);
  return (isObservable(result) ? await lastValueFrom(result) : result) as Step;
}
