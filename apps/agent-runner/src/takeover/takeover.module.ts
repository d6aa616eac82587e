import { Module } from '@nestjs/common';
import { PromptModule } from '../prompt/prompt.module.js';
import { HandoffTool } from './handoff-tool.js';
import { TakeoverRecorder } from './takeover-recorder.js';

/** Records a session while a person answers it. */
@Module({ imports: [PromptModule], providers: [HandoffTool, TakeoverRecorder] })
export class TakeoverModule {}
