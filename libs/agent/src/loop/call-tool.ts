import { addAbortListener } from 'node:events';
import { describeError, type ToolCall } from '@turnlane/contracts';
import { MAX_TIMER_MS } from '../timers.js';
import { parseArguments } from '../tool-arguments.js';
import { failed, type Tool, type ToolResult } from './tool.js';

const DEFAULT_TIMEOUT_MS = 60_000;

/** Remembers, through a crash, that a call was begun. */
export interface CallJournal {
  /** The id of the call whose result is to be checkpointed next. */
  nextId(): string;
  begin(callId: string): Promise<void>;
  hasBegun(callId: string): boolean;
}

export interface ToolSetting {
  readonly tools: readonly Tool[];
  readonly signal: AbortSignal;
  readonly journal: CallJournal;
  /** Whether an error that a tool throws is not for the model to read, and rejects the run instead. */
  readonly endsStep: (error: unknown) => boolean;
  /** Takes our secrets out of a text, which a tool may have come across anywhere. */
  readonly mask: (text: string) => string;
}

/** Turns every fault into a result that the model can act on. Throws only an abort, and what `endsStep`. */
export async function callTool(call: ToolCall, setting: ToolSetting): Promise<ToolResult> {
  const { content, details, isError } = await attempt(call, setting);
  const json = JSON.stringify(details, (_, value: unknown) =>
    typeof value === 'string' ? setting.mask(value) : value,
  );
  return { content: setting.mask(content), details: json && JSON.parse(json), isError };
}

async function attempt(call: ToolCall, { tools, signal, journal, endsStep }: ToolSetting): Promise<ToolResult> {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) {
    const known = tools.map(({ name }) => name).join(', ') || 'none';
    return failed(`There is no tool named "${call.name}". Available tools: ${known}.`);
  }
  const args = parseArguments(call.arguments);
  if (!args) return failed(`The arguments for "${call.name}" are not a valid JSON object, so it was not run.`);
  const callId = journal.nextId();
  if (!tool.safeToRepeat) await journal.begin(callId);
  try {
    return await withinLimit(tool, signal, (limited) => tool.execute(args, limited, callId));
  } catch (error) {
    signal.throwIfAborted();
    if (endsStep(error)) throw error;
    return failed(describeError(error));
  }
}

/** Rejects at an abort or at the time limit, even if the tool ignores its signal. */
async function withinLimit(
  { name, timeoutMs = DEFAULT_TIMEOUT_MS }: Tool,
  signal: AbortSignal,
  execute: (signal: AbortSignal) => ToolResult | Promise<ToolResult>,
): Promise<ToolResult> {
  signal.throwIfAborted();
  const limit = new AbortController();
  const cutShort = Promise.withResolvers<never>();
  const end = (reason: unknown): void => {
    cutShort.reject(reason);
    limit.abort(reason);
  };
  const listener = addAbortListener(signal, () => end(signal.reason));
  const timer = setTimeout(
    () => end(new Error(`"${name}" gave no answer in ${timeoutMs / 1000} s. It may or may not have taken effect.`)),
    Math.min(timeoutMs, MAX_TIMER_MS),
  );
  try {
    return await Promise.race([cutShort.promise, Promise.try(execute, limit.signal)]);
  } finally {
    clearTimeout(timer);
    listener[Symbol.dispose]();
  }
}
