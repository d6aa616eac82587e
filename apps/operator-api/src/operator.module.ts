import { Module } from '@nestjs/common';
import { APP_GUARD, DiscoveryModule } from '@nestjs/core';
import { EventStreams, HeartbeatSchedules, Intake, Metrics } from '@turnlane/runtime';
import { AgentsController } from './agents/agents.controller.js';
import { WorkspaceController } from './agents/workspace.controller.js';
import { ChatController } from './chat/chat.controller.js';
import { ConfigController } from './config/config.controller.js';
import { PluginsController } from './config/plugins.controller.js';
import { PageController } from './control-ui/page.controller.js';
import { DeadLettersController } from './dead-letters/dead-letters.controller.js';
import { ExplanationsController } from './explanations/explanations.controller.js';
import { HeartbeatController } from './heartbeat/heartbeat.controller.js';
import { PolledStreams } from './http/polled-streams.js';
import { TokenGuard } from './http/token.guard.js';
import { OpenApiController } from './openapi/openapi.controller.js';
import { QueueBoardController, QueueBoardPassController } from './queue-board/queue-board.controller.js';
import { ApprovalsController } from './reviews/approvals.controller.js';
import { PairingsController } from './reviews/pairings.controller.js';
import { SessionEraser } from './sessions/session-eraser.js';
import { SessionReader } from './sessions/session-reader.js';
import { SessionsController } from './sessions/sessions.controller.js';
import { ChannelsController } from './status/channels.controller.js';
import { History } from './status/history.js';
import { MetricsController } from './status/metrics.controller.js';
import { StatusController } from './status/status.controller.js';
import { SessionFamily } from './subagents/session-family.js';
import { TakeoversController } from './takeover/takeovers.controller.js';
import { UsageController } from './usage/usage.controller.js';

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
    PolledStreams,
    SessionEraser,
    SessionFamily,
    SessionReader,
    { provide: APP_GUARD, useClass: TokenGuard },
  ],
})
export class OperatorModule {}
