import { Module } from '@nestjs/common';
import { SessionInbox, Subagents } from '@turnlane/runtime';
import { Announcer } from './announcer.js';
import { SpawnTool } from './spawn-tool.js';

/** Starts subagents, and hands their results to their parents. */
@Module({ providers: [Announcer, SessionInbox, SpawnTool, Subagents] })
export class SubagentsModule {}
