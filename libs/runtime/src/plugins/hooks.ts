import { Injectable } from '@nestjs/common';
import {
  HOOK,
  HOOK_KEYS,
  type HookContexts,
  type HookKey,
  type InboundMessage,
  type MediaRef,
  type Reply,
  type SendOutcome,
} from '@turnlane/contracts';
import { type Entry, LaneClient, type Source } from '@turnlane/lanes';
import { Logger } from '../observability/logger.js';
import {
  handoffContext,
  mainMediaOf,
  preprocessedContext,
  receivedContext,
  sentContext,
  type Understanding,
} from './hook-contexts.js';
import { Plugins } from './plugins.js';

/** The entry that an event is about. A replay of it fires nothing new. */
interface Cause {
  readonly id: string;
  readonly sessionKey: string | undefined;
  readonly lane: Source;
}

/** Undefined at once where no handler listens. Otherwise it resolves when the event is stored, before any handler runs. */
type Stored = Promise<unknown> | undefined;

/** Fires the events that hooks subscribe to. A runner calls the handlers. */
@Injectable()
export class Hooks {
  readonly #handlerIds = new Map<HookKey, string[]>();

  constructor(
    { hooks }: Plugins,
    private readonly client: LaneClient,
    private readonly log: Logger,
  ) {
    for (const key of HOOK_KEYS) {
      const ids = hooks.filter(({ events }) => events.includes(key)).map(({ id }) => id);
      if (ids.length > 0) this.#handlerIds.set(key, ids);
    }
  }

  received(cause: Cause, message: InboundMessage): Stored {
    return this.#fire('message:received', cause, () => receivedContext(message));
  }

  understood(cause: Cause, message: InboundMessage, understanding: Understanding): Stored {
    const [{ transcript }, media] = [understanding, mainMediaOf(understanding)];
    const describe = (): HookContexts['message:preprocessed'] => preprocessedContext(message, understanding);
    const fireNext = (): Stored => this.#fire('message:preprocessed', cause, describe, media);
    if (transcript === undefined) return fireNext();
    return Promise.resolve(this.#fire('message:transcribed', cause, () => ({ ...describe(), transcript }), media)).then(
      fireNext,
    );
  }

  /** `outcome` is that of the reply's last attempt. */
  sent({ id, position, payload }: Entry<Reply>, lane: Source, outcome: SendOutcome): Stored {
    // With its position, because a dead letter that is retried keeps its id and has an end of its own.
    const cause = { id: `${id}:${position}`, sessionKey: payload.run?.sessionKey, lane };
    return this.#fire('message:sent', cause, () =>
      sentContext(
        payload,
        outcome.kind === 'sent'
          ? { success: true, messageId: outcome.messageId }
          : { success: false, error: this.log.mask(outcome.reason) },
      ),
    );
  }

  commanded(key: Extract<HookKey, `command:${string}`>, cause: Cause, { senderId, channel }: InboundMessage): Stored {
    return this.#fire(key, cause, () => ({ senderId, channelId: channel }));
  }

  handoffRequested(cause: Cause, message: InboundMessage, reason: string): Stored {
    return this.#fire('conversation:handoff', cause, () => handoffContext(message, reason));
  }

  #fire<Key extends HookKey>(key: Key, cause: Cause, describe: () => HookContexts[Key], media?: MediaRef): Stored {
    const handlerIds = this.#handlerIds.get(key);
    if (!handlerIds) return undefined;
    const [id, event] = [`${key}:${cause.id}`, { key, sessionKey: cause.sessionKey, context: describe(), media }];
    return Promise.all(
      handlerIds.map((handlerId) =>
        this.client.append(HOOK, `${id}@${handlerId}`, { id, payload: { ...event, handlerId } }, cause.lane),
      ),
    );
  }
}
