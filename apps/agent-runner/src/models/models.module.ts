import { Module } from '@nestjs/common';
import { LimitsModule } from '../limits/limits.module.js';
import { BreakersController } from './breakers.controller.js';
import { ModelBreakers } from './breakers.js';
import { ModelClients } from './clients.js';
import { GenAiSpans } from './gen-ai-spans.js';
import { Models } from './models.js';
import { OneShotModel } from './one-shot-model.js';

/** Calls models, behind their breakers. */
@Module({
  imports: [LimitsModule],
  controllers: [BreakersController],
  providers: [GenAiSpans, ModelBreakers, ModelClients, Models, OneShotModel],
  exports: [GenAiSpans, ModelBreakers, Models, OneShotModel],
})
export class ModelsModule {}
