import { Module } from '@nestjs/common';
import { Subagents } from '@turnlane/runtime';
import { Announcer } from './announcer.js';
import { SpawnTool } from './spawn-tool.js';

/** Starts subagents, and hands their results to their parents. */
@Module({ providers: [Announcer, SpawnTool, Subagents] })
export class SubagentsModule {}
