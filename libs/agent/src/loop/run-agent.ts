import type {
  AssistantMessage,
  ThinkingLevel,
  ToolCall,
  ToolMessage,
  TranscriptMessage,
  UserMessage,
} from '@turnlane/contracts';
import { NO_USAGE, type Model, type ModelDelta, type ModelReply } from '../model.js';
import { callTool, type ToolSetting } from './call-tool.js';
import { openCallsOf, OUTCOME_UNKNOWN } from './open-calls.js';
import { failed, type ToolResult } from './tool.js';
import { toolMessage } from './tool-message.js';

export type AgentEvent =
  | ModelDelta
  /** The whole text of one model step, once it is checkpointed. A step without text has none. */
  | { readonly kind: 'text_end'; readonly text: string; readonly final: boolean }
  | { readonly kind: 'tool_start'; readonly call: ToolCall; readonly callId: string }
  | { readonly kind: 'tool_end'; readonly call: ToolCall; readonly callId: string; readonly result: ToolResult };

export interface AgentStep {
  readonly message: AssistantMessage | ToolMessage;
  /** Set when the message is the assistant's. */
  readonly reply?: ModelReply;
  readonly final: boolean;
}

export interface AgentRun extends ToolSetting {
  readonly model: Model;
  readonly system: string;
  readonly thinking?: ThinkingLevel;
  readonly maxToolRounds: number;
  /** The model calls that this run had made before a crash. They count toward `maxToolRounds`. */
  readonly earlierRounds: readonly Pick<ModelReply, 'model'>[];
  /** Ends with the turn's user messages or, after a crash, wherever the last checkpoint left it. */
  readonly history: readonly TranscriptMessage[];
  /** Makes a step durable. Nothing that follows from the step happens until this resolves. */
  readonly checkpoint: (step: AgentStep) => Promise<void>;
  readonly steering: {
    /** While true, calls that have not started are skipped. */
    waiting(): boolean;
    /** Called between tool results and the next model call. The caller stores what it hands over. */
    take(): Promise<readonly UserMessage[]>;
  };
  readonly onEvent: (event: AgentEvent) => void;
}

const SKIPPED = 'Skipped: the user sent a new message before this call started.';
const OUT_OF_ROUNDS = 'Not run: this turn has used all its rounds of tool calls.';

/** Alternates model calls and tool calls until the model answers without one, and returns that answer. */
export async function runAgent(run: AgentRun): Promise<ModelReply> {
  const { model, system, tools, thinking, signal, journal, steering, onEvent } = run;
  const messages = [...run.history];

  async function recordReply(reply: ModelReply): Promise<void> {
    const { message } = reply;
    const final = !message.toolCalls?.length;
    await run.checkpoint({ message, reply, final });
    messages.push(message);
    if (message.text) onEvent({ kind: 'text_end', text: message.text, final });
  }

  async function recordResult(call: ToolCall, result: ToolResult): Promise<void> {
    const message = toolMessage(call, result);
    await run.checkpoint({ message, final: false });
    messages.push(message);
  }

  async function perform(call: ToolCall): Promise<void> {
    signal.throwIfAborted();
    const callId = journal.nextId();
    if (journal.hasBegun(callId)) return recordResult(call, failed(OUTCOME_UNKNOWN));
    if (steering.waiting()) return recordResult(call, failed(SKIPPED));
    onEvent({ kind: 'tool_start', call, callId });
    const result = await callTool(call, run);
    await recordResult(call, result);
    onEvent({ kind: 'tool_end', call, callId, result });
  }

  let [calls, lastModel] = [openCallsOf(messages), run.earlierRounds.at(-1)?.model];
  for (let round = run.earlierRounds.length; round <= run.maxToolRounds; round++) {
    for (const call of calls) await perform(call);
    signal.throwIfAborted();
    if (messages.at(-1)?.role === 'tool') messages.push(...(await steering.take()));
    const reply = await model.respond({ system, messages, tools, thinking }, signal, onEvent);
    await recordReply(reply);
    [calls, lastModel] = [reply.message.toolCalls ?? [], reply.model];
    if (calls.length === 0) return reply;
  }

  for (const call of calls) await recordResult(call, failed(OUT_OF_ROUNDS));
  const notice = outOfRounds(lastModel!);
  await recordReply(notice);
  return notice;
}

function outOfRounds(model: string): ModelReply {
  const text = 'I reached the limit on tool calls for one turn before I could finish. Ask me to continue.';
  return { model, message: { role: 'assistant', text }, usage: NO_USAGE, stopReason: 'max_tool_rounds' };
}
