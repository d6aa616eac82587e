import { Module } from '@nestjs/common';
import { LimitsModule } from '../limits/limits.module.js';
import { ModelsModule } from '../models/models.module.js';
import { CompactionTurns } from './compaction-turns.js';
import { Compactor } from './compactor.js';
import { Summariser } from './summariser.js';

/** Keeps a conversation within its model's window. */
@Module({
  imports: [LimitsModule, ModelsModule],
  providers: [CompactionTurns, Compactor, Summariser],
  exports: [Compactor],
})
export class CompactionModule {}
