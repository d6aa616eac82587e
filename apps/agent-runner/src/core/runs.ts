import { Injectable } from '@nestjs/common';
import type { Step } from '@turnlane/lanes';
import { Logger } from '@turnlane/runtime';
import { Sessions } from '@turnlane/store';
import { Features } from './features.js';
import { contextOf, type RunContext, type RunRequest } from './run-context.js';
import { endingOf } from './run-failure.js';
import { RunRecord } from './run-record.js';
import { isTransient, supervised } from './supervision.js';

/** Takes a run to its end, from wherever the transcript says that it stands. */
@Injectable()
export class Runs {
  constructor(
    private readonly features: Features,
    private readonly sessions: Sessions,
    private readonly log: Logger,
  ) {}

  run(request: RunRequest): Promise<Step> {
    const { turns, queue } = request;
    queue.noteStart(turns);
    return queue.lane.process(
      turns.map(({ entry }) => entry),
      async (span) => {
        const context = contextOf(request);
        span.setAttributes({
          'gen_ai.operation.name': 'invoke_agent',
          'gen_ai.agent.id': context.agent.id,
          'gen_ai.conversation.id': queue.lane.key,
        });
        return this.#advance(context);
      },
    );
  }

  async #advance(context: RunContext): Promise<Step> {
    const { turns, queue, transcript } = context;
    const handler = this.features.handlerOf(turns[0]!.turn);
    // A handler that does the work itself does it with the agent's models, whatever answers the session.
    const backend = this.features.backends.get(handler.run ? 'model' : transcript.session.backend)!;
    const record = new RunRecord(context, (last) => handler.isLeftOut?.(context, last));
    const knownWait = record.ending ? undefined : await backend.waits?.wait(context, record);
    if (knownWait) return knownWait;

    const output = handler.outputFor(context);
    let notes: Step['notes'];
    try {
      output.open?.(record);
      try {
        const work = (): Promise<void> => handler.run?.(context, record) ?? backend.run(context, record, output);
        if (!record.ending) await supervised(context, this.sessions, work);
      } catch (error) {
        if (isTransient(error)) throw error;
        const wait = await backend.waits?.wait(context, record, error);
        if (wait) return wait;
        if (!record.ending)
          await record.commit(
            [],
            undefined,
            endingOf(error, (text) => this.log.mask(text)),
          );
      }
      // The ending is durable. If we die before the entries are gone, the next runner comes straight here.
      notes = await backend.waits?.end(context, record);
      await output.conclude(record.steps);
    } finally {
      await output.close?.();
    }
    await queue.record(turns.slice(0, -1), 'queued', `Answered with message ${turns.at(-1)!.turn.message.messageId}.`);
    return { done: turns.map(({ entry }) => entry), notes };
  }
}
