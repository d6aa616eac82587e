import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { HarnessDoctor } from './acp/harness-doctor.js';
import { HarnessHosts } from './acp/harness-hosts.js';
import { HarnessRuns } from './acp/harness-runs.js';
import { AnswersController } from './approvals/answers.controller.js';
import { Answers } from './approvals/answers.js';
import { Approvals } from './approvals/approvals.js';
import { SessionInbox, Subagents } from '@turnlane/runtime';
import { Compactor } from './compaction/compactor.js';
import { Summariser } from './compaction/summariser.js';
import { Conversations } from './conversations.js';
import { BashTask } from './exec/bash-task.js';
import { ExecTool } from './exec/exec-tool.js';
import { Budgets } from './limits/budgets.js';
import { Meter } from './limits/meter.js';
import { SenderRates } from './limits/sender-rates.js';
import { MEDIA_PROVIDERS } from './media/providers.js';
import { GenAiSpans } from './gen-ai-spans.js';
import { BreakersController } from './models/breakers.controller.js';
import { MODEL_PROVIDERS } from './models/providers.js';
import { Nudges } from './nudges.js';
import { Outputs } from './output/outputs.js';
import { PluginsModule } from './plugins/plugins.module.js';
import { SystemPrompts } from './prompt/system-prompts.js';
import { TurnMessages } from './prompt/turn-messages.js';
import { Runs } from './runs.js';
import { SessionController } from './session.controller.js';
import { SpectatorsController } from './spectators/spectators.controller.js';
import { Spectators } from './spectators/spectators.js';
import { Bystander } from './takeover/bystander.js';
import { HandoffTool } from './takeover/handoff-tool.js';
import { SPEECH_PROVIDERS } from './speech/providers.js';
import { TaskController } from './tasks/task.controller.js';
import { Announcer } from './subagents/announcer.js';
import { SpawnTool } from './subagents/spawn-tool.js';
import { McpTools } from './tools/mcp/mcp-tools.js';
import { MessageTool } from './tools/message-tool.js';
import { OtherChats } from './tools/other-chats.js';
import { StatusTool } from './tools/status-tool.js';
import { Toolbox } from './tools/toolbox.js';
import { WorkspaceTools } from './tools/workspace-tools.js';
import { Transcripts } from './transcripts.js';
import { WorkspaceImport } from './workspace-import.js';

/** Holds a session while its agent runs. It talks to models, and never to a chat platform. */
@Module({
  imports: [DiscoveryModule, PluginsModule],
  controllers: [AnswersController, BreakersController, SessionController, SpectatorsController, TaskController],
  providers: [
    Answers,
    Approvals,
    Announcer,
    BashTask,
    Budgets,
    Bystander,
    Compactor,
    Conversations,
    ExecTool,
    HandoffTool,
    HarnessDoctor,
    GenAiSpans,
    HarnessHosts,
    HarnessRuns,
    ...MEDIA_PROVIDERS,
    McpTools,
    MessageTool,
    Meter,
    ...MODEL_PROVIDERS,
    Nudges,
    OtherChats,
    Outputs,
    Runs,
    SenderRates,
    SessionInbox,
    SpawnTool,
    Subagents,
    StatusTool,
    Spectators,
    ...SPEECH_PROVIDERS,
    Summariser,
    SystemPrompts,
    Toolbox,
    Transcripts,
    TurnMessages,
    WorkspaceImport,
    WorkspaceTools,
  ],
})
export class AgentRunnerModule {}
