import { Module } from '@nestjs/common';
import { Subagents } from '@turnlane/runtime';
import { Activities } from './activities.js';
import { Commands } from './commands.js';
import { Execution } from './execution.js';
import { Handlers } from './handlers.js';
import { AcpCommand } from './handlers/acp.js';
import { AllowlistCommand } from './handlers/allowlist.js';
import { ConfigCommands } from './handlers/config.js';
import { ContextCommand } from './handlers/context.js';
import { FocusCommands } from './handlers/focus.js';
import { OptionCommands } from './handlers/options.js';
import { SessionCommands } from './handlers/session.js';
import { SkillCommands } from './handlers/skills.js';
import { StatusCommand } from './handlers/status.js';
import { SubagentCommands } from './handlers/subagents.js';

@Module({
  providers: [
    AcpCommand,
    Activities,
    AllowlistCommand,
    Commands,
    ConfigCommands,
    ContextCommand,
    Execution,
    FocusCommands,
    Handlers,
    OptionCommands,
    SessionCommands,
    SkillCommands,
    StatusCommand,
    SubagentCommands,
    Subagents,
  ],
  exports: [Commands],
})
export class CommandsModule {}
