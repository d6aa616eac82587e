import { mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { NO_USAGE } from '@turnlane/agent';
import type { Child, Turn } from '@turnlane/contracts';
import type { HeldLane, Step } from '@turnlane/lanes';
import { Logger } from '@turnlane/runtime';
import { Children } from '@turnlane/store';
import { ApprovalRequests } from '../approvals/approval-requests.js';
import type { Output } from '../core/output.js';
import { TurnMessages } from '../prompt/turn-messages.js';
import type { RunContext } from '../core/run-context.js';
import type { RunRecord } from '../core/run-record.js';
import { type AgentBackend, RunsAgents } from '../core/seams.js';
import { HarnessAnswer } from './harness-answer.js';
import { HarnessError } from './harness-error.js';
import { HarnessHosts } from './harness-hosts.js';
import { HarnessPermissions } from './harness-permissions.js';
import type { HarnessSession, TurnListener } from './harness-session.js';

const CONTEXT_LOST = '(The harness could not reload this session, so its earlier context is lost.)\n\n';

/** The runs of an ACP session: a harness answers in the model's place. */
@Injectable()
@RunsAgents('acp')
export class AcpBackend implements AgentBackend {
  constructor(
    private readonly hosts: HarnessHosts,
    private readonly turnMessages: TurnMessages,
    private readonly approvals: ApprovalRequests,
    private readonly children: Children,
    private readonly log: Logger,
  ) {}

  holding(lane: HeldLane<Turn>, takeStep: () => Promise<Step>): Promise<Step> {
    return this.hosts.hosting(lane, takeStep);
  }

  async run(context: RunContext, record: RunRecord, output: Output): Promise<void> {
    // A harness acts on the world, and we cannot know how far it got.
    if (record.hasInput) throw new HarnessError('harness_cut_off', 'The runner stopped during the turn.');
    try {
      await this.#run(context, record, output);
    } catch (error) {
      context.abort.signal.throwIfAborted();
      throw error;
    }
  }

  async #run(context: RunContext, record: RunRecord, output: Output): Promise<void> {
    const { signal } = context.abort;
    const child = (await this.children.find(context.queue.lane.key))!;
    const { harness, harnessSessionId: earlierId, permissions: profile } = child.options;
    const session = await this.#sessionOf(child, context);
    const harnessSessionId = await session.prepare(child.options, signal);

    const messages = await this.turnMessages.opening(context);
    record.takeIn(context.turns, messages);
    await record.commit([]);
    if (harnessSessionId !== earlierId) await this.children.setOptions(child.key, { harnessSessionId });

    const answer = new HarnessAnswer((delta) => output.show?.(delta), session.launch.mask);
    if (earlierId !== undefined && harnessSessionId !== earlierId) answer.paragraph(CONTEXT_LOST);
    const permissions = new HarnessPermissions(context, this.approvals, profile);
    const listener: TurnListener = {
      hear: (update) => [answer, permissions].forEach((each) => each.hear(update)),
      permit: (request) => permissions.permit(request),
    };
    const texts = messages.map(({ text }) => text);
    const stopReason = await session.prompt(texts, listener, signal).finally(() => permissions.end());
    signal.throwIfAborted();
    if (stopReason !== 'end_turn') answer.paragraph(`(The harness stopped early: ${stopReason}.)`);

    const said = answer.finish();
    const call = { model: `acp/${harness}`, usage: NO_USAGE };
    await record.commit([{ role: 'assistant', ...said }], call, { outcome: 'answered' });
    if (said.text) output.show?.({ kind: 'text_end', text: said.text, final: true });
  }

  async #sessionOf({ key, state, options }: Child, { settings, queue }: RunContext): Promise<HarnessSession> {
    const { enabled, harnesses } = settings.config.acp;
    const harness = harnesses[options.harness!];
    if (state !== 'running' || !enabled || !harness)
      throw new HarnessError('harness_closed', 'The session is closed, or its harness is no longer configured.');
    // Not our own directory, which holds the configuration.
    const cwd = options.cwd ?? join(tmpdir(), `turnlane-acp-${key.split(':').at(-1)}`);
    if (options.cwd === undefined) await mkdir(cwd, { recursive: true, mode: 0o700 });
    return this.hosts.sessionOf(queue.lane, { harness, cwd, mask: (text) => this.log.mask(text) });
  }
}
