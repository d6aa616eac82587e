import { Controller } from '@nestjs/common';
import { describeError, HOOK, type HookCall, type HookEvent, OutageError } from '@turnlane/contracts';
import { Drains, type Entry, type HeldLane, type Step } from '@turnlane/lanes';
import { Logger, MediaLibrary, Plugins, runPluginCode } from '@turnlane/runtime';
import { hasStarted, markStarted } from '../tasks/started.js';
import { lendFile, type LentFile } from './lent-file.js';

/** For each handler, so that one which hangs cannot take every place that this process has for hooks. */
const MAX_CALLS_AT_ONCE = 500;
const LOOK_AGAIN_MS = 5000;
/** The events of a handler that cannot keep up would else fill Redis, and then messages would be refused. */
const MAX_WAIT_MS = 5 * 60_000;

/** Gives each event to its handler. Whatever the handler does, the event is then over. */
@Controller()
export class HookController {
  readonly #hooks: ReadonlyMap<string, Plugins['hooks'][number] & { calls: number }>;

  constructor(
    plugins: Plugins,
    private readonly library: MediaLibrary,
    private readonly log: Logger,
  ) {
    this.#hooks = new Map(plugins.hooks.map((hook) => [hook.id, { ...hook, calls: 0 }]));
  }

  @Drains(HOOK)
  async drain(lane: HeldLane<HookCall>): Promise<Step> {
    const entry = lane.entries[0]!;
    const hook = this.#hooks.get(entry.payload.handlerId);
    if (!hook) return this.#drop(entry, 'its handler is no longer loaded');
    if (hasStarted(lane, entry, 'hook') && lane.deaths === 0) return this.#drop(entry, 'its handler was cut short');
    if (hook.calls >= MAX_CALLS_AT_ONCE) {
      const isStale = lane.now() - entry.appendedAtUs / 1000 > MAX_WAIT_MS;
      return isStale ? this.#drop(entry, 'its handler cannot keep up') : { waitUntil: lane.now() + LOOK_AGAIN_MS };
    }

    const { pluginId, name, handler } = hook;
    hook.calls++;
    try {
      await using file = await this.#lend(entry);
      await markStarted(lane, entry, 'hook');
      await lane.process([entry], () =>
        runPluginCode(pluginId, () => handler(eventOf(entry, file?.path)), lane.signal).catch((error: unknown) => {
          lane.signal.throwIfAborted();
          this.log.error({ plugin: pluginId, hook: name, eventId: entry.id, err: error }, 'A hook failed');
        }),
      );
    } finally {
      hook.calls--;
    }
    return { done: [entry] };
  }

  /** A bucket or a disk that fails costs the event its `mediaPath`, and no more. */
  async #lend({ id, payload: { media } }: Entry<HookCall>): Promise<LentFile | undefined> {
    if (!media) return undefined;
    return lendFile(media, this.library).catch((error: unknown) => {
      if (error instanceof OutageError) throw error;
      this.log.warn({ eventId: id }, `A hook's file could not be fetched: ${describeError(error)}`);
      return undefined;
    });
  }

  #drop(entry: Entry<HookCall>, cause: string): Step {
    this.log.warn({ hook: entry.payload.handlerId, eventId: entry.id }, `An event was dropped: ${cause}`);
    return { done: [entry] };
  }
}

function eventOf({ id, appendedAtUs, payload }: Entry<HookCall>, mediaPath: string | undefined): HookEvent {
  const { key, sessionKey } = payload;
  const context = mediaPath ? { ...(payload.context as object), mediaPath } : payload.context;
  const [type, action] = key.split(':');
  return { id, type, action, sessionKey, timestamp: new Date(appendedAtUs / 1000), context } as HookEvent;
}
