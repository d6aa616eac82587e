import type { AccountSettings, AgentSettings, ChannelCapabilities, InboundMessage } from '@turnlane/contracts';

/** A cue is renewed when this much of it has passed, so that the indicator does not flicker. */
const CUE_RENEWAL_SHARE = 0.8;
const NATURAL_DELAY = { minMs: 800, maxMs: 2500 };

type Bounds = AgentSettings['blockStreamingChunk'];

export interface TypingPlan {
  readonly startsAt: 'instant' | 'thinking' | 'message';
  readonly intervalMs: number;
}

export interface BlockPlan {
  readonly chunk: Bounds;
  /** Unset when merging is off. */
  readonly coalesce: (Bounds & { readonly idleMs: number }) | undefined;
}

export function messageLimitOf(account: AccountSettings, capabilities: ChannelCapabilities): number {
  return Math.min(account.textChunkLimit, capabilities.maxTextLength);
}

export function typingPlanOf(
  { typingMode, typingIntervalSeconds }: AgentSettings,
  { typingLastsMs }: ChannelCapabilities,
  { chatType, wasMentioned }: InboundMessage,
  repliesByToolOnly: boolean,
): TypingPlan | undefined {
  if (typingMode === 'never' || !typingLastsMs) return undefined;
  return {
    startsAt: typingMode ?? (chatType === 'direct' || wasMentioned || repliesByToolOnly ? 'instant' : 'message'),
    intervalMs: Math.min(typingIntervalSeconds * 1000, typingLastsMs * CUE_RENEWAL_SHARE),
  };
}

export function streamsBlocks(agent: AgentSettings, account: AccountSettings): boolean {
  return account.blockStreaming ?? agent.blockStreamingDefault === 'on';
}

export function blockPlanOf(agent: AgentSettings, account: AccountSettings, limit: number): BlockPlan {
  const chunk = { ...agent.blockStreamingChunk, maxChars: Math.min(agent.blockStreamingChunk.maxChars, limit) };
  const [own, shared] = [account.blockStreamingCoalesce, agent.blockStreamingCoalesce];
  const coalesce = {
    minChars: own?.minChars ?? shared.minChars ?? account.defaultCoalesceMinChars,
    maxChars: Math.min(own?.maxChars ?? shared.maxChars ?? limit, limit),
    idleMs: own?.idleMs ?? shared.idleMs,
    breakPreference: chunk.breakPreference,
  };
  return { chunk, coalesce: coalesce.idleMs > 0 ? coalesce : undefined };
}

/** The pause before a block that is not its reply's first. `random` is from 0 to 1. */
export function humanDelayMs(delay: AgentSettings['humanDelay'], random: number): number | undefined {
  if (delay.mode === 'off') return undefined;
  const { minMs, maxMs } = delay.mode === 'natural' ? NATURAL_DELAY : delay;
  return Math.round(minMs + random * (maxMs - minMs));
}
