import { Module } from '@nestjs/common';
import { SpeechModule } from '../speech/speech.module.js';
import { ChatTurns } from './chat-turns.js';

/** Shows a run in the chat that it answers. */
@Module({ imports: [SpeechModule], providers: [ChatTurns] })
export class ChatModule {}
