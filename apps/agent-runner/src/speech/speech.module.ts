import { Module } from '@nestjs/common';
import { LimitsModule } from '../limits/limits.module.js';
import { ModelsModule } from '../models/models.module.js';
import { SpeechTask } from './speech-task.js';
import { SpeechTool } from './speech-tool.js';
import { Voices } from './voices.js';

/** Speaks answers. */
@Module({ imports: [LimitsModule, ModelsModule], providers: [SpeechTask, SpeechTool, Voices], exports: [Voices] })
export class SpeechModule {}
