import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { Features } from './features.js';
import { Runs } from './runs.js';
import { SenderRates } from './sender-rates.js';
import { SessionChanges } from './session-changes.js';
import { SessionController } from './session.controller.js';
import { Transcripts } from './transcripts.js';

/** Holds a session, and takes its turns through a run into the transcript. It names no feature. */
@Module({
  imports: [DiscoveryModule],
  controllers: [SessionController],
  providers: [Features, Runs, SenderRates, SessionChanges, Transcripts],
  exports: [Features, SenderRates, SessionChanges],
})
export class CoreModule {}
