import { Injectable } from '@nestjs/common';
import { type SessionOverrides, UserError } from '@turnlane/contracts';
import { applyChange, describeCost, describeTokens, modelOf, readLeadingOptions, totalOfSums } from '@turnlane/rules';
import { Sessions, Usage } from '@turnlane/store';
import type { Call, Outcome } from '../call.js';
import { whyNotThinking } from '../thinking-level.js';
import { models } from './models.js';
import { settingLines } from './setting-lines.js';

/** The commands that show or change a session's settings. */
@Injectable()
export class OptionCommands {
  constructor(
    private readonly sessions: Sessions,
    private readonly spending: Usage,
  ) {}

  /** With no arguments, shows `setting`. */
  async showOrSet(call: Call, setting: keyof SessionOverrides): Promise<Outcome> {
    const session = await this.sessions.find(call.sessionKey);
    if (call.args === '') return settingLines(call, session)[setting];

    const { change, problem } = readLeadingOptions(call.command, call.args, call);
    if (problem !== undefined) throw new UserError(problem);
    const overrides = applyChange(session?.overrides ?? {}, change);
    const refusal = change.thinking && whyNotThinking(overrides, call);
    if (refusal) throw new UserError(refusal);

    const lines = settingLines(call, { ...session, overrides });
    const changed = new Set(Object.keys(change).map((name) => lines[name as keyof SessionOverrides]));
    return async ({ sessionControls }) => {
      await sessionControls.override(call.sessionKey, change);
      return { reply: [...changed].join('\n'), changed: 'session' };
    };
  }

  async model(call: Call): Promise<Outcome> {
    const keyword = call.args.toLowerCase();
    if (keyword === 'list') return models({ ...call, args: '' });
    if (keyword !== 'status') return this.showOrSet(call, 'model');

    const session = await this.sessions.find(call.sessionKey);
    const { ref, provider, api } = modelOf(session?.overrides ?? {}, call);
    const { primary, fallbacks } = call.agent.model;
    return [
      `Model: ${ref}`,
      `Provider: ${provider} (${api})`,
      `Default: ${primary}`,
      `Fallbacks: ${fallbacks.join(', ') || 'none'}`,
    ].join('\n');
  }

  async usage(call: Call): Promise<Outcome> {
    if (call.args.toLowerCase() !== 'cost') return this.showOrSet(call, 'usage');
    const session = await this.sessions.find(call.sessionKey);
    const sums = session ? await this.spending.sinceReset(session) : [];
    const totals = totalOfSums(sums, (ref) => call.settings.model(ref));
    return `Since the last reset: ${describeTokens(totals)}, ${describeCost(totals)}.`;
  }

  async activation(call: Call): Promise<Outcome> {
    return call.message.chatType === 'direct' ? '/activation is for groups.' : this.showOrSet(call, 'activation');
  }
}
