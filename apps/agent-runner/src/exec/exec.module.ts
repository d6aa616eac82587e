import { Module } from '@nestjs/common';
import { ApprovalsModule } from '../approvals/approvals.module.js';
import { BashTask } from './bash-task.js';
import { ExecTool } from './exec-tool.js';

/** Runs shell commands, for the agent and for `/bash`. */
@Module({ imports: [ApprovalsModule], providers: [BashTask, ExecTool] })
export class ExecModule {}
