import { z } from 'zod';
import type { TokenUsage, ToolSizes, TranscriptMessage } from './transcript.js';

/** What commands store on a session, and inline directives set for one turn. Unset means the configured value. */
export const sessionOverridesSchema = z.object({
  model: z.string().optional(),
  thinking: z.enum(['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'adaptive']).optional(),
  reasoning: z.enum(['off', 'on', 'stream']).optional(),
  verbose: z.enum(['off', 'on', 'full']).optional(),
  usage: z.enum(['off', 'tokens', 'full']).optional(),
  queueMode: z.enum(['steer', 'followup', 'collect', 'interrupt']).optional(),
  queueDebounceMs: z.number().optional(),
  queueCap: z.number().optional(),
  queueDrop: z.enum(['summarize', 'old', 'new']).optional(),
  elevated: z.enum(['off', 'on', 'ask', 'full']).optional(),
  execHost: z.enum(['auto', 'sandbox', 'gateway']).optional(),
  execSecurity: z.enum(['deny', 'allowlist', 'full']).optional(),
  execAsk: z.enum(['off', 'on-miss', 'always']).optional(),
  ttsAuto: z.enum(['off', 'always', 'inbound', 'tagged']).optional(),
  ttsProvider: z.string().optional(),
  ttsLimit: z.number().optional(),
  ttsSummary: z.boolean().optional(),
  sendPolicy: z.enum(['allow', 'deny']).optional(),
  activation: z.enum(['mention', 'always']).optional(),
});
export type SessionOverrides = z.infer<typeof sessionOverridesSchema>;

/** What answers a session's turns. */
export type BackendKind = 'model' | 'acp';

/** A session without its transcript. */
export interface SessionState {
  readonly id: string;
  readonly key: string;
  readonly backend: BackendKind;
  /** Raised by each runner that opens the session, and by each cut. A commit succeeds only on equality. */
  readonly epoch: number;
  /** How many steps the transcript has. */
  readonly length: number;
  /** The steps before this one were archived by a reset. */
  readonly resetAt: number;
  /** No run needs the steps before this one: they are archived, or summarised. */
  readonly contextStart: number;
  /** Turns that were appended up to this time, in microseconds of the lanes' clock, are stopped, output included. */
  readonly cutAtUs: number;
  /** When an operator last took over, on the same clock. The output of turns from before then is held back. */
  readonly takenOverAtUs?: number;
  /** When that takeover ends, or ended. Turns from before then enter the transcript, and start no run. */
  readonly takenOverUntilUs?: number;
  readonly overrides: SessionOverrides;
  /** The send policy that an operator stored, for when no command has set one. */
  readonly sendDefault?: 'allow' | 'deny';
  /** When a person last wrote, by the platform's clock. */
  readonly lastMessageAt?: number;
  /** By the lanes' clock. A turn that was appended before then had to wait. */
  readonly lastRunEndedAt?: number;
}

export type RunEnding = (
  | { readonly outcome: 'answered' | 'interrupted' }
  | {
      readonly outcome: 'failed';
      readonly cause: string;
      readonly detail: string;
      /** What to tell the chat, where that does not follow from the cause. */
      readonly notice?: string;
    }
) & {
  /** Keeps the run out of later prompts: input that a provider refused would fail those too. */
  readonly isLeftOut?: boolean;
};

/** Stands for every step before `keptFrom` in what the model reads. */
export interface Summary {
  readonly text: string;
  readonly keptFrom: number;
  readonly tokensBefore: number;
  readonly tokensAfter: number;
}

/** Where a turn came from. */
export interface TurnSource {
  readonly channel: string;
  readonly messageId: string;
  /** Unset if no person wrote it. */
  readonly sender?: string;
  /** An operator wrote it to the chat, in the agent's name. */
  readonly isOperator?: boolean;
}

/** One checkpoint of a run: what it added to the conversation, and which lane entries that used up. */
export interface TranscriptStep {
  readonly runId: string;
  readonly consumed: readonly string[];
  /** One for each of those entries. */
  readonly sources?: readonly TurnSource[];
  readonly messages: readonly TranscriptMessage[];
  /** Set when the step was a model call. */
  readonly call?: {
    readonly model: string;
    readonly usage: TokenUsage;
    /** Set when the server said what its window is. */
    readonly contextWindow?: number;
    /** Set when the tools on offer differed from the call before. */
    readonly toolSizes?: ToolSizes;
  };
  /** Set when the step was a compaction. */
  readonly summary?: Summary;
  /** Set on a run's last step. */
  readonly ending?: RunEnding & { readonly durationMs: number };
}
