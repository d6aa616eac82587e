import { Module } from '@nestjs/common';
import { BotLimit } from './inbound/bot-limit.js';
import { CommandsModule } from './commands/commands.module.js';
import { Deduplicator } from './inbound/deduplicator.js';
import { Gate } from './inbound/gate.js';
import { Groups } from './inbound/groups.js';
import { HeartbeatModule } from './heartbeat/heartbeat.module.js';
import { Housekeeping } from './housekeeping.js';
import { InboundController } from './inbound/inbound.controller.js';
import { Reception } from './inbound/reception.js';
import { Turns } from './inbound/turns.js';

/** Decides what becomes of each message. It never waits on a model or a download, because `/stop` passes through here. */
@Module({
  imports: [CommandsModule, HeartbeatModule],
  controllers: [InboundController],
  providers: [BotLimit, Deduplicator, Gate, Groups, Housekeeping, Reception, Turns],
})
export class PipelineWorkerModule {}
