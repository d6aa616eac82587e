import { Module } from '@nestjs/common';
import { ApprovalsModule } from '../approvals/approvals.module.js';
import { CoreModule } from '../core/core.module.js';
import { PromptModule } from '../prompt/prompt.module.js';
import { AcpBackend } from './acp-backend.js';
import { HarnessDoctor } from './harness-doctor.js';
import { HarnessHosts } from './harness-hosts.js';

/** Answers a session with a coding harness, over the Agent Client Protocol. */
@Module({ imports: [ApprovalsModule, CoreModule, PromptModule], providers: [AcpBackend, HarnessDoctor, HarnessHosts] })
export class AcpModule {}
