import { Injectable } from '@nestjs/common';
import { defineTool, failed, type Tool, type ToolResult } from '@turnlane/agent';
import type { Config, SessionOverrides } from '@turnlane/contracts';
import {
  decideExec,
  type ElevatedLevel,
  elevatedLevelOf,
  execPolicyOf,
  whyNotRunnable,
  withOutput,
} from '@turnlane/rules';
import { LiveSettings, Logger } from '@turnlane/runtime';
import { AllowedCommands } from '@turnlane/store';
import { z } from 'zod';
import { ApprovalRequests } from '../approvals/approval-requests.js';
import type { RunContext } from '../core/run-context.js';
import { markCallBegun } from '../model-backend/call-journal.js';
import type { ToolSource } from '../tools/tool-source.js';
import { OffersTools } from '../tools/toolbox.js';
import { ShellProcess } from './shell-process.js';
import { userNamespaceWrapper } from './user-namespace.js';

const MISS =
  'Not run: every program must be on the allowlist, with no substitution, redirection, assignment or line break.';

const exec = defineTool({
  name: 'exec',
  description:
    'Run a command with /bin/sh, and get its exit code and the end of its output. Each call starts in a new, empty ' +
    'directory, has no input, and leaves no process behind. An owner may be asked to approve it first.',
  input: z.object({ command: z.string().trim().min(1) }),
  // A call that only waited for approval goes on waiting. It marks itself as begun just before the shell starts.
  safeToRepeat: true,
  timeoutMs: Infinity,
});

@Injectable()
@OffersTools('built-in')
export class ExecTool implements ToolSource {
  #userNamespace: Promise<readonly string[]> | undefined;

  constructor(
    private readonly settings: LiveSettings,
    private readonly approvals: ApprovalRequests,
    private readonly allowedCommands: AllowedCommands,
    private readonly log: Logger,
  ) {}

  toolsFor(context: RunContext): Tool[] {
    const { turns, settings, overrides } = context;
    if (!turns[0]!.turn.isOwner || execPolicyOf(settings.config.tools.exec, overrides).security === 'deny') return [];
    return [exec(({ command }, signal, callId) => this.#execute(context, command, signal, callId))];
  }

  async #execute(context: RunContext, command: string, signal: AbortSignal, callId: string): Promise<ToolResult> {
    const problem = whyNotRunnable(command);
    if (problem) return failed(problem);
    const clearance = await this.#clear(context, command, callId);
    if ('refusal' in clearance) return failed(clearance.refusal);

    const { timeoutSeconds } = this.settings.current.config.tools.exec;
    const wrapper = await this.#wrapperFor(context, clearance);
    const shell = new ShellProcess(command, { wrapper, timeoutSeconds, mask: (text) => this.log.mask(text) });
    await markCallBegun(context, callId);
    const { exitCode, summary } = await shell.run(signal);
    const details = { exitCode, isSandboxed: clearance.isSandboxed };
    return { content: withOutput(summary, shell.output), details, isError: exitCode !== 0 };
  }

  async #wrapperFor(context: RunContext, { isSandboxed }: { isSandboxed: boolean }): Promise<readonly string[]> {
    const { tools } = this.settings.current.config;
    if (isSandboxed) return tools.exec.sandboxCommand!;
    if (elevationOf(context, tools) !== 'off') return [];
    return (this.#userNamespace ??= userNamespaceWrapper(this.log));
  }

  /** Decides again after each wait, since the policy may have been tightened in the meantime. */
  async #clear(
    context: RunContext,
    command: string,
    callId: string,
  ): Promise<{ refusal: string } | { isSandboxed: boolean }> {
    let approved: { isSandboxed: boolean } | undefined;
    for (;;) {
      const { tools } = this.settings.current.config;
      const decision = decideExec(command, tools.exec, overridesNow(context), elevationOf(context, tools));
      if (decision.kind === 'refuse') return { refusal: decision.reason };
      const { kind, isSandboxed } = decision;
      if (kind === 'run' || approved?.isSandboxed === isSandboxed) return decision;

      const allowance = { agentId: context.agent.id, command, isSandboxed };
      if (!(await this.allowedCommands.has(allowance))) {
        if (kind === 'miss') return { refusal: MISS };
        const where = isSandboxed ? 'in the sandbox' : 'directly on a runner';
        const question = { id: `${callId} ${where}`, title: `Run this command ${where}?`, text: command };
        const verdict = await this.approvals.ask(context, question);
        if (verdict === 'deny') return { refusal: 'Not run: an owner denied it, or none answered in time.' };
        if (verdict === 'allow-always') await this.allowedCommands.add(allowance);
      }
      approved = decision;
    }
  }
}

/** The run's own are those that it began with, and a command may have changed the session's since. */
function overridesNow({ queue, turns }: RunContext): SessionOverrides {
  return { ...queue.session.overrides, ...turns[0]!.turn.overrides };
}

function elevationOf(context: RunContext, tools: Config['tools']): ElevatedLevel {
  const senders = context.turns.map(({ turn }) => turn.message);
  return elevatedLevelOf(overridesNow(context), context.agent, tools, senders);
}
