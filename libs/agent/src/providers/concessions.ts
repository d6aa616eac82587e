import type { ModelSettings, TranscriptMessage } from '@turnlane/contracts';
import type { ModelError } from '../model-error.js';
import type { ClientRequest } from './client.js';
import { narrated, repairHistory } from './history.js';
import { acceptableTool, toolLimitOf } from './tool-schemas.js';

/** How Ollama, vLLM, llama.cpp, OpenRouter and their like say that a model takes no tools at all. */
const NO_TOOLS =
  /(not|n't) support (tool|function)|(tools?|tool use|(tool|function).calling)\W{1,3}((is|are) )?(not supported|not enabled|unsupported)|(unsupported|unknown|unrecognized) (param\w*|field|request argument supplied)\W{1,4}tools\b|enable-auto-tool-choice|requires --jinja|that support tool use/i;
/** A refusal costs nothing, and one that was misread must not take everybody's tools away for good. */
const WITHOUT_TOOLS_MS = 60_000;
const EARLIER_REASONING = /signature|encrypted.content|reasoning_content|`thinking`.*block/i;
const THINKING_SETTING = /reasoning.effort|thinking|output_config/i;

/**
 * Shapes requests for one model, and learns from its refusals what to leave out. A plainer request that is answered
 * is better than one that is refused on every turn.
 */
export class Concessions {
  #toolsRefusedAt = -Infinity;
  readonly #refusedParams = new Set<string>();
  readonly #replacements = new WeakMap<TranscriptMessage, TranscriptMessage>();
  #hasReplacements = false;
  readonly #warnings = new Set<string>();

  constructor(
    private readonly settings: ModelSettings,
    private readonly onWarning: (text: string) => void,
  ) {}

  get #toolLimit(): number {
    return Date.now() - this.#toolsRefusedAt < WITHOUT_TOOLS_MS ? 0 : toolLimitOf(this.settings);
  }

  shape(request: ClientRequest): ClientRequest {
    const { messages, tools, params } = request;
    const left = tools.slice(this.#toolLimit).map(({ name }) => name);
    if (left.length > 0 && this.#toolLimit > 0) {
      const fix = 'Withhold others with tools.deny.';
      this.#warn(`takes at most ${this.#toolLimit} tools, so it is not offered these: ${left.join(', ')}. ${fix}`);
    }
    const history = this.#hasReplacements ? messages.map((each) => this.#replacements.get(each) ?? each) : messages;
    return {
      ...request,
      messages: repairHistory(history, this.settings.ref),
      tools: tools.slice(0, this.#toolLimit).map(acceptableTool),
      params: this.#refusedParams.size > 0 ? this.#withoutRefused(params) : params,
    };
  }

  /** The request to make after this one was refused, or undefined if nothing can be conceded. */
  concede(request: ClientRequest, { message: complaint }: ModelError): ClientRequest | undefined {
    if (this.#toolLimit > 0 && request.tools.length > 0 && NO_TOOLS.test(complaint)) {
      this.#toolsRefusedAt = Date.now();
      this.#warn('takes no tools, so it answers without them.');
      return request;
    }
    if (EARLIER_REASONING.test(complaint) && this.#simplify(request.messages)) return request;

    const { temperature, extra } = this.#withoutRefused(request.params);
    const sent = [...Object.keys(extra), ...(temperature === undefined ? [] : ['temperature'])];
    const refused = sent.find((name) => complaint.includes(name));
    if (refused) {
      this.#refusedParams.add(refused);
      this.#warn(`refuses the parameter ${refused}, so it is left out.`);
      return request;
    }
    // Which levels a model takes changes with each release, and an answer at its own level is better than none.
    return request.thinking && THINKING_SETTING.test(complaint) ? { ...request, thinking: undefined } : undefined;
  }

  /**
   * Signed reasoning is bound to all that came before it, so a new system prompt or a compaction voids it. It is
   * dropped first. A server that then misses it on a tool call gets the calls told in words.
   */
  #simplify(messages: readonly TranscriptMessage[]): boolean {
    this.#hasReplacements = true;
    const current = (message: TranscriptMessage): TranscriptMessage => this.#replacements.get(message) ?? message;
    const isSigned = (message: TranscriptMessage): boolean =>
      message.role === 'assistant' && message.providerState?.model === this.settings.ref;
    const signed = messages.filter((message) => isSigned(current(message)));
    for (const message of signed)
      this.#replacements.set(message, { ...message, providerState: undefined } as TranscriptMessage);
    if (signed.length > 0) return true;

    const calls = messages.filter((message) => isPartOfCall(current(message)));
    for (const message of calls) this.#replacements.set(message, narrated(message));
    return calls.length > 0;
  }

  #withoutRefused(params: ClientRequest['params']): ClientRequest['params'] {
    const extra = Object.fromEntries(Object.entries(params.extra).filter(([name]) => !this.#refusedParams.has(name)));
    return { ...params, extra, temperature: this.#refusedParams.has('temperature') ? undefined : params.temperature };
  }

  #warn(text: string): void {
    if (!this.#warnings.has(text)) this.onWarning(`${this.settings.ref} ${text}`);
    this.#warnings.add(text);
  }
}

function isPartOfCall(message: TranscriptMessage): boolean {
  return message.role === 'tool' || (message.role === 'assistant' && !!message.toolCalls?.length);
}
