import { Module } from '@nestjs/common';
import { AcpModule } from './acp/acp.module.js';
import { ChatModule } from './chat/chat.module.js';
import { CompactionModule } from './compaction/compaction.module.js';
import { CoreModule } from './core/core.module.js';
import { ExecModule } from './exec/exec.module.js';
import { HeartbeatModule } from './heartbeat/heartbeat.module.js';
import { McpModule } from './mcp/mcp.module.js';
import { ModelBackendModule } from './model-backend/model-backend.module.js';
import { PluginsModule } from './plugins/plugins.module.js';
import { SpeechModule } from './speech/speech.module.js';
import { SubagentsModule } from './subagents/subagents.module.js';
import { TakeoverModule } from './takeover/takeover.module.js';
import { TasksModule } from './tasks/tasks.module.js';
import { ToolsModule } from './tools/tools.module.js';
import { WorkspaceModule } from './workspace/workspace.module.js';

/** Holds a session while its agent runs. It talks to models, and never to a chat platform. */
@Module({
  imports: [
    CoreModule,
    AcpModule,
    ChatModule,
    CompactionModule,
    ExecModule,
    HeartbeatModule,
    McpModule,
    ModelBackendModule,
    PluginsModule,
    SpeechModule,
    SubagentsModule,
    TakeoverModule,
    TasksModule,
    ToolsModule,
    WorkspaceModule,
  ],
})
export class AgentRunnerModule {}
