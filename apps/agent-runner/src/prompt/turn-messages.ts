import { Injectable } from '@nestjs/common';
import type { UserMessage } from '@turnlane/contracts';
import { BACKENDS, describeTurn, isResetDue, traitsOf, type TurnSetting } from '@turnlane/rules';
import { Hooks } from '@turnlane/runtime';
import { Understanding } from '../media/understanding.js';
import type { RunContext } from '../core/run-context.js';
import type { QueuedEntry } from '../core/session-queue.js';
import { channelLabelOf } from './channel-label.js';

/** What the model reads of a run's turns. */
@Injectable()
export class TurnMessages {
  constructor(
    private readonly understanding: Understanding,
    private readonly hooks: Hooks,
  ) {}

  /** The messages that begin a run. If the session is due for a reset, they begin the conversation too. */
  async opening(context: RunContext): Promise<UserMessage[]> {
    const { transcript, turns, queue, agent, settings } = context;
    const first = turns[0]!;
    if (!traitsOf(first.turn).isFromPerson) return this.#describe(context, turns);

    const { lastMessageAt } = transcript.session;
    if (isResetDue(settings.config.session.reset, agent.userTimezone, lastMessageAt, first.turn.message.timestamp)) {
      transcript.startAfresh();
    }
    const isFirst = transcript.session.length === transcript.session.contextStart;
    return this.#describe(context, turns, {
      previousAt: isFirst ? undefined : lastMessageAt,
      dropped: await queue.claimDropped(first),
      followsStop: transcript.endsInStop && !BACKENDS[transcript.session.backend].keepsHistory,
    });
  }

  /** The messages of turns that join a run, after one that was written at `previousAt`. */
  async following(context: RunContext, joining: readonly QueuedEntry[], previousAt?: number): Promise<UserMessage[]> {
    const dropped = joining[0] && (await context.queue.claimDropped(joining[0]));
    return this.#describe(context, joining, { previousAt, dropped });
  }

  async #describe(
    context: RunContext,
    turns: readonly QueuedEntry[],
    beforeFirst: Pick<TurnSetting, 'previousAt' | 'dropped' | 'followsStop'> = {},
  ): Promise<UserMessage[]> {
    const messages: UserMessage[] = [];
    for (const [index, queued] of turns.entries()) {
      const { turn } = queued;
      if (!traitsOf(turn).isFromPerson) {
        messages.push({ role: 'user', text: turn.message.text });
        continue;
      }
      const understood = await this.understanding.of(context, queued);
      const { lane } = context.queue;
      await this.hooks.understood({ id: queued.entry.id, sessionKey: lane.key, lane }, turn.message, understood);
      const { textForAgent, media } = understood;
      const text = describeTurn(
        { ...turn, message: { ...turn.message, textForAgent, attachments: [] } },
        {
          agent: context.agent,
          channelLabel: channelLabelOf(turn.message.channel),
          ...(index === 0 ? beforeFirst : { previousAt: turns[index - 1]!.turn.message.timestamp }),
        },
      );
      const images = media.filter(({ mimeType }) => mimeType.startsWith('image/'));
      messages.push(images.length > 0 ? { role: 'user', text, images } : { role: 'user', text });
    }
    return messages;
  }
}
