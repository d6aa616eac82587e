import { Injectable } from '@nestjs/common';
import type { Model } from '@turnlane/agent';
import { withFallbacks } from '@turnlane/rules';
import { Compactor } from '../compaction/compactor.js';
import type { Output } from '../core/output.js';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';
import { withFailover } from '../models/failover.js';
import { Models } from '../models/models.js';
import { waitOf } from './model-waits.js';
import { Pictures } from './pictures.js';

/** Makes one model out of a run's own and its fallbacks. Each has its own window, and may or may not see pictures. */
@Injectable()
export class RunModels {
  constructor(
    private readonly models: Models,
    private readonly compactor: Compactor,
    private readonly pictures: Pictures,
  ) {}

  for(context: RunContext, record: RunRecord, output: Output): Model {
    const withinWindow = this.compactor.keepingWithinWindow(context, record);
    const candidates = withFallbacks([context.modelRef], context.agent, context.settings).map((settings) => {
      const model = this.pictures.showing(this.models.one(settings, context, 'answer'), settings, record);
      return { ref: settings.ref, model: withinWindow(output.continuing?.(model) ?? model, settings) };
    });
    return withFailover(candidates, waitOf(context, record)?.refusedBy);
  }
}
