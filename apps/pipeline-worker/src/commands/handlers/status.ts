import { Injectable } from '@nestjs/common';
import { modelOf, roughDuration, windowFor } from '@turnlane/rules';
import { SessionControls } from '@turnlane/store';
import { Activities } from '../activities.js';
import type { Call } from '../call.js';
import { settingLines } from './setting-lines.js';

@Injectable()
export class StatusCommand {
  constructor(
    private readonly sessionControls: SessionControls,
    private readonly activities: Activities,
  ) {}

  async run(call: Call): Promise<string> {
    const { session, runAgeMs, waiting } = await this.activities.of(call);
    const { tokens: used, call: last } = session ? await this.sessionControls.context(session) : { tokens: 0 };
    const model = modelOf(session?.overrides ?? {}, call);
    const contextWindow = windowFor(call.agent, model, last?.model === model.ref ? last.contextWindow : undefined);
    return [
      `Agent: ${call.agent.id}`,
      `Session: ${call.sessionKey}`,
      `Run: ${runAgeMs === undefined ? 'idle' : `active for ${roughDuration(runAgeMs)}`}, ${waiting} waiting`,
      `Context: ${used.toLocaleString('en-US')} of ${contextWindow.toLocaleString('en-US')} tokens`,
      ...new Set(Object.values(settingLines(call, session))),
    ].join('\n');
  }
}
