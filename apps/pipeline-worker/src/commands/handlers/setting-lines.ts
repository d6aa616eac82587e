import type { SessionOverrides, SessionState } from '@turnlane/contracts';
import {
  activationOf,
  describeExecPolicy,
  describeSpeech,
  elevatedLevelOf,
  execPolicyOf,
  modelOf,
  queueSettingsOf,
  sendPolicyOf,
  speechSettingsOf,
} from '@turnlane/rules';
import type { Call } from '../call.js';

/** A line for each of a session's settings, with the value that its next run would use. */
export function settingLines(
  call: Call,
  { overrides = {}, sendDefault }: Partial<SessionState> = {},
): Record<keyof SessionOverrides, string> {
  const { agent, account, message, settings, sessionKey: key } = call;
  const { mode, debounceMs, cap, drop } = queueSettingsOf(settings.config, message.channel, overrides);
  const queue = `Queue: ${mode} debounce:${debounceMs}ms cap:${cap} drop:${drop}`;
  const activation = message.chatType === 'direct' ? 'always' : activationOf(message, account.settings, overrides);
  const { tools } = settings.config;
  const exec = `Exec: ${describeExecPolicy(execPolicyOf(tools.exec, overrides))}`;
  const speech = describeSpeech(speechSettingsOf(agent.tts, overrides, settings.config));
  return {
    model: `Model: ${modelOf(overrides, call).ref}`,
    thinking: `Thinking: ${overrides.thinking ?? agent.thinkingDefault ?? "the model's own"}`,
    reasoning: `Reasoning: ${overrides.reasoning ?? agent.reasoningDefault}`,
    verbose: `Verbose: ${overrides.verbose ?? agent.verboseDefault}`,
    usage: `Usage footer: ${overrides.usage ?? settings.config.messages.responseUsage}`,
    queueMode: queue,
    queueDebounceMs: queue,
    queueCap: queue,
    queueDrop: queue,
    elevated: `Elevated: ${elevatedLevelOf(overrides, agent, tools, [message])}`,
    execHost: exec,
    execSecurity: exec,
    execAsk: exec,
    ttsAuto: speech,
    ttsProvider: speech,
    ttsLimit: speech,
    ttsSummary: speech,
    sendPolicy: `Send policy: ${sendPolicyOf({ key, overrides, sendDefault }, message, settings.config)}`,
    activation: `Activation: ${activation}`,
  };
}
