import type { AgentEvent } from '@turnlane/agent';
import { type FilteredText, ReplyFilter, type ReplyTarget } from '@turnlane/text/streaming';
import { asSegment } from '../output/answer.js';
import type { Listener } from './listener.js';

/** Filters a run's events once, for all who show it. They hear the text that `filterAsStreamed` finds afterwards. */
export class LiveText {
  #filter = new ReplyFilter();
  #stepText = '';
  #earlierReplyTo: ReplyTarget | undefined;

  constructor(private readonly listeners: readonly Listener[]) {}

  get replyTo(): ReplyTarget | undefined {
    return this.#earlierReplyTo ?? this.#filter.replyTo;
  }

  hear(event: AgentEvent): void {
    switch (event.kind) {
      case 'text':
        return this.#tell(this.#filter.push(event.text));
      case 'reasoning':
        return this.#tell({ text: '', reasoning: event.text });
      case 'tool_start':
        return this.listeners.forEach((listener) => listener.tool?.(event.call.name));
      case 'restart':
        this.#beginStep();
        return this.listeners.forEach((listener) => listener.restart?.());
      case 'text_end':
        // The rest of the final step is sent from the transcript.
        return event.final ? undefined : this.#endStep();
      case 'tool_end':
    }
  }

  #endStep(): void {
    this.#tell(this.#filter.end());
    this.#tell({ text: asSegment(this.#stepText).slice(this.#stepText.length), reasoning: '' });
    this.#earlierReplyTo = this.replyTo;
    this.#beginStep();
    for (const listener of this.listeners) listener.stepEnd?.();
  }

  #beginStep(): void {
    [this.#filter, this.#stepText] = [new ReplyFilter(), ''];
  }

  #tell({ text, reasoning }: FilteredText): void {
    this.#stepText += text;
    for (const listener of this.listeners) {
      if (reasoning) listener.reasoning?.(reasoning);
      if (text) listener.text?.(text);
    }
  }
}
