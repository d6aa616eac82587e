import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Signals } from '@turnlane/runtime';

/** Passes "look now" on to whichever step has that session in this process. */
@Injectable()
export class SessionChanges implements OnModuleInit {
  readonly #listeners = new Map<string, () => void>();

  constructor(private readonly signals: Signals) {}

  onModuleInit(): void {
    this.signals.resumed.subscribe(() => this.#listeners.forEach((listener) => listener()));
  }

  notify(sessionKey: string): void {
    // The lane may just be changing hands to us, in a reply that this turn of the event loop has yet to read.
    setImmediate(() => this.#listeners.get(sessionKey)?.());
  }

  async listening<Result>(sessionKey: string, listener: () => void, work: () => Promise<Result>): Promise<Result> {
    this.#listeners.set(sessionKey, listener);
    try {
      return await work();
    } finally {
      if (this.#listeners.get(sessionKey) === listener) this.#listeners.delete(sessionKey);
    }
  }
}
