import { Module } from '@nestjs/common';
import { MediaModule } from '../media/media.module.js';
import { TurnMessages } from './turn-messages.js';

/** Writes turns as the messages that a back end reads. */
@Module({ imports: [MediaModule], providers: [TurnMessages], exports: [TurnMessages] })
export class PromptModule {}
