import { ModelError } from '../model-error.js';
import type { ModelReply } from '../model.js';

const COMPLETE = /^(stop|end|eos|eos_token|end_turn|stop_sequence|completed?|tool_calls?|tool_use|function_call)$/i;
const DECLINED = /refusal|filter|safety|sensitive|guardrail|prohibited|blocklist|recitation|spii|armor|escalation/i;
const BROKEN = /error|fail|abort|cancel|malformed|insufficient|unexpected/i;

/**
 * Judges a reply by why the model stopped. It is whole only for a reason that is known to mean so.
 * @throws ModelError if the reason means that there is no answer.
 */
export function judgeEnding(reply: ModelReply): ModelReply {
  const { stopReason, usage, message } = reply;
  if (COMPLETE.test(stopReason)) return reply;
  const report = `the model stopped with "${stopReason}"`;
  if (DECLINED.test(stopReason)) throw new ModelError('declined', report, { usage });
  if (BROKEN.test(stopReason)) throw new ModelError('interrupted', report, { usage });
  if (/context_window|model_length/.test(stopReason) && !message.text)
    throw new ModelError('context_overflow', report, { usage });
  const { text, reasoning } = message;
  return { ...reply, message: { role: 'assistant', text, ...(reasoning && { reasoning }), isCut: true } };
}
