import { Module } from '@nestjs/common';
import { WorkspaceImport } from './workspace-import.js';
import { WorkspaceTools } from './workspace-tools.js';

/** Lets the agent read and write its files. */
@Module({ providers: [WorkspaceImport, WorkspaceTools] })
export class WorkspaceModule {}
