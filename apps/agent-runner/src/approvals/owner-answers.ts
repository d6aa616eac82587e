import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Signals } from '@turnlane/runtime';

/** Tells whatever waits for an owner's word, in this process, to look in the store again. */
@Injectable()
export class OwnerAnswers implements OnModuleInit {
  #next = new AbortController();

  constructor(private readonly signals: Signals) {}

  onModuleInit(): void {
    this.signals.resumed.subscribe(() => this.announce());
  }

  /** Aborts at the next answer. Take it before reading, so that an answer is either read or heard of. */
  get next(): AbortSignal {
    return this.#next.signal;
  }

  announce(): void {
    const heard = this.#next;
    this.#next = new AbortController();
    heard.abort();
  }
}
