import { Module } from '@nestjs/common';
import { APP_GUARD, DiscoveryModule } from '@nestjs/core';
import { HeartbeatSchedules, Metrics } from '@turnlane/runtime';
import { Intake } from '../intake.js';
import { AgentsController } from './agents.controller.js';
import { ApprovalsController } from './approvals.controller.js';
import { ChatController } from './chat.controller.js';
import { ConfigController } from './config.controller.js';
import { DeadLettersController } from './dead-letters.controller.js';
import { EventStreams } from './event-streams.js';
import { ExplanationsController } from './explanations/explanations.controller.js';
import { MetricsController } from './metrics.controller.js';
import { OpenApiController } from './openapi.controller.js';
import { PageController } from './page.controller.js';
import { HeartbeatController } from './heartbeat.controller.js';
import { PairingsController } from './pairings.controller.js';
import { PluginsController } from './plugins.controller.js';
import { QueueBoardController, QueueBoardPassController } from './queue-board/queue-board.controller.js';
import { SessionEraser } from './sessions/session-eraser.js';
import { SessionReader } from './sessions/session-reader.js';
import { SessionsController } from './sessions/sessions.controller.js';
import { ChannelsController } from './status/channels.controller.js';
import { History } from './status/history.js';
import { StatusController } from './status/status.controller.js';
import { TakeoversController } from './takeovers.controller.js';
import { TokenGuard } from './token.guard.js';
import { UsageController } from './usage.controller.js';
import { WorkspaceController } from './workspace.controller.js';

/** The operator API. It is an application of its own, on a port of its own, and the guard covers all of it. */
@Module({
  imports: [DiscoveryModule],
  controllers: [
    AgentsController,
    ApprovalsController,
    ChannelsController,
    ChatController,
    ConfigController,
    DeadLettersController,
    ExplanationsController,
    HeartbeatController,
    MetricsController,
    OpenApiController,
    PageController,
    PairingsController,
    PluginsController,
    QueueBoardController,
    QueueBoardPassController,
    SessionsController,
    StatusController,
    TakeoversController,
    UsageController,
    WorkspaceController,
  ],
  providers: [
    EventStreams,
    HeartbeatSchedules,
    History,
    Intake,
    Metrics,
    SessionEraser,
    SessionReader,
    { provide: APP_GUARD, useClass: TokenGuard },
  ],
})
export class OperatorModule {}
