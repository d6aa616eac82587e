import type {
  PermissionOption,
  RequestPermissionRequest,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import type { PermissionProfile, Verdict } from '@turnlane/contracts';
import { answerFor, clip, standingVerdict } from '@turnlane/rules';
import type { ApprovalRequests } from '../approvals/approval-requests.js';
import type { RunContext } from '../core/run-context.js';

const MAX_QUESTION_LENGTH = 3000;

/** OwnerAnswers a harness's requests for permission during one turn. */
export class HarnessPermissions {
  /** A request may give only the id of a call that was described before. */
  readonly #calls = new Map<string, ToolCallUpdate>();
  readonly #turnEnded = new AbortController();
  #asked = 0;

  constructor(
    private readonly context: RunContext,
    private readonly approvals: ApprovalRequests,
    private readonly profile: PermissionProfile | undefined,
  ) {
    context.abort.signal.addEventListener('abort', () => this.end());
  }

  hear(update: SessionUpdate): void {
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') this.#merge(update);
  }

  async permit({ toolCall, options }: RequestPermissionRequest): Promise<PermissionOption | undefined> {
    const call = this.#merge(toolCall);
    const verdict = standingVerdict(this.profile, call.kind ?? undefined) ?? (await this.#ask(call));
    return verdict && answerFor(verdict, options);
  }

  /** Gives up the requests that still wait. */
  end(): void {
    this.#turnEnded.abort();
  }

  #merge({ toolCallId, title, kind, rawInput }: ToolCallUpdate): ToolCallUpdate {
    const known = this.#calls.get(toolCallId);
    const call = {
      toolCallId,
      title: title ?? known?.title,
      kind: kind ?? known?.kind,
      rawInput: rawInput ?? known?.rawInput,
    };
    this.#calls.set(toolCallId, call);
    return call;
  }

  async #ask({ title, toolCallId, rawInput }: ToolCallUpdate): Promise<Verdict | undefined> {
    const whole = [title ?? toolCallId, JSON.stringify(rawInput)].filter(Boolean).join('\n');
    const text =
      whole.length > MAX_QUESTION_LENGTH ? `${clip(whole, MAX_QUESTION_LENGTH)}\n(There is more, not shown.)` : whole;
    const question = { id: `permission:${++this.#asked}`, title: 'Let the harness do this?', text };
    try {
      return await this.approvals.ask({ ...this.context, abort: this.#turnEnded }, question);
    } catch (error) {
      // The harness would take an error for an answer, and go on.
      if (!this.#turnEnded.signal.aborted) this.context.abort.abort(error);
      return undefined;
    }
  }
}
