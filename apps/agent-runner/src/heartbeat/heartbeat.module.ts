import { Module } from '@nestjs/common';
import { HeartbeatTurns } from './heartbeat-turns.js';

/** Runs the turns that the clock starts. */
@Module({ providers: [HeartbeatTurns] })
export class HeartbeatModule {}
