import { Module } from '@nestjs/common';
import { CompactionModule } from '../compaction/compaction.module.js';
import { CoreModule } from '../core/core.module.js';
import { LimitsModule } from '../limits/limits.module.js';
import { LiveSubscribersModule } from '../live-subscribers/live-subscribers.module.js';
import { ModelsModule } from '../models/models.module.js';
import { PromptModule } from '../prompt/prompt.module.js';
import { ToolsModule } from '../tools/tools.module.js';
import { ModelBackend } from './model-backend.js';
import { ModelWaits } from './model-waits.js';
import { Pictures } from './pictures.js';
import { RunInput } from './run-input.js';
import { RunModels } from './run-models.js';
import { SystemPrompts } from './system-prompts.js';

/** Answers a session with a model and its tools. */
@Module({
  imports: [CompactionModule, CoreModule, LimitsModule, LiveSubscribersModule, ModelsModule, PromptModule, ToolsModule],
  providers: [ModelBackend, ModelWaits, Pictures, RunInput, RunModels, SystemPrompts],
})
export class ModelBackendModule {}
