import type { ChannelHost, Log, OutboundPart, Route } from '@turnlane/contracts';

/** What the product lends to an adapter, for tests of the adapter alone. Two adapters on one host are two replicas. */
export class MemoryHost implements ChannelHost {
  readonly published: { route: Route; part: OutboundPart }[] = [];
  readonly logged: { level: keyof Log; fields: object; message: string }[] = [];
  readonly log: Log = {
    debug: this.#logAt('debug'),
    info: this.#logAt('info'),
    warn: this.#logAt('warn'),
    error: this.#logAt('error'),
  };
  /** While this is set, whatever needs the database rejects. */
  isDown = false;
  hasConnected = false;
  readonly #memory = new Map<string, { value: string; expiresAt: number }>();

  publish(route: Route, part: OutboundPart): Promise<void> {
    return this.#query(() => void this.published.push({ route, part }));
  }

  recall(name: string): Promise<string | undefined> {
    return this.#query(() => {
      const entry = this.#memory.get(name);
      return entry && entry.expiresAt > Date.now() ? entry.value : undefined;
    });
  }

  remember(name: string, value: string, lifetimeMs = Infinity): Promise<void> {
    return this.#query(() => void this.#memory.set(name, { value, expiresAt: Date.now() + lifetimeMs }));
  }

  noteConnected(): void {
    this.hasConnected = true;
  }

  #query<Result>(run: () => Result): Promise<Result> {
    return this.isDown ? Promise.reject(new Error('The database is down.')) : Promise.resolve(run());
  }

  #logAt(level: keyof Log): Log['info'] {
    return (fields, message) => void this.logged.push({ level, fields, message });
  }
}
