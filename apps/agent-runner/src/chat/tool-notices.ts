import type { AgentEvent } from '@turnlane/agent';
import { clip, neutralName } from '@turnlane/rules';
import type { RunContext } from '../core/run-context.js';
import type { Outbox } from '../output/outbox.js';

const MAX_OUTPUT_LENGTH = 1000;

export function verboseLevelOf({ overrides, agent }: RunContext): 'off' | 'on' | 'full' {
  return overrides.verbose ?? agent.verboseDefault;
}

/** Tells the chat of each tool that starts and, if `showsOutput`, what it answered. */
export class ToolNotices {
  readonly #sending: Promise<unknown>[] = [];

  constructor(
    private readonly outbox: Outbox,
    private readonly showsOutput: boolean,
  ) {}

  hear(event: AgentEvent): void {
    if (event.kind === 'tool_start') this.#send(`${event.callId}:start`, `Tool: ${neutralName(event.call.name)}`);
    if (event.kind !== 'tool_end' || !this.showsOutput) return;
    const { content, isError } = event.result;
    const output = clip(content, MAX_OUTPUT_LENGTH) + (content.length > MAX_OUTPUT_LENGTH ? '…' : '');
    this.#send(`${event.callId}:end`, `${neutralName(event.call.name)} ${isError ? 'failed' : 'answered'}:\n${output}`);
  }

  /** Resolves once the notices so far are ahead of whatever is sent next. */
  async sent(): Promise<void> {
    await Promise.all(this.#sending);
  }

  /** A notice is not worth failing a run for. */
  #send(id: string, text: string): void {
    this.#sending.push(this.outbox.reply(id, { text, hasMore: true }).catch(() => {}));
  }
}
