import { Injectable } from '@nestjs/common';
import type { Reason } from '@turnlane/contracts';
import type { Source } from '@turnlane/lanes';
import {
  configuredRole,
  decidePermission,
  detectCommand,
  type DirectiveContext,
  readLeadingOptions,
  readsTypedCommands,
  type Role,
  takeDirectives,
} from '@turnlane/rules';
import { type Account, DecisionLog, LiveSettings } from '@turnlane/runtime';
import { Store } from '@turnlane/store';
import { about, type Admitted } from '../inbound/admitted.js';
import { grantFor } from '../inbound/gate.js';
import { Activities } from './activities.js';
import type { Call, Result } from './call.js';
import { Execution } from './execution.js';
import { Handlers } from './handlers.js';
import { whyNotThinking } from './thinking-level.js';

export interface MatchedCommand {
  /** Whether the sender's held messages are discarded first. */
  readonly discardsBatch: boolean;
  /** Carries it out once and replies. Resolves to a turn, if the command starts one. */
  run(lane: Source): Promise<Admitted | undefined>;
}

/** Tells commands and directives from ordinary text, for which it asks no store. */
@Injectable()
export class Commands {
  constructor(
    private readonly settings: LiveSettings,
    private readonly store: Store,
    private readonly handlers: Handlers,
    private readonly execution: Execution,
    private readonly activities: Activities,
    private readonly decisions: DecisionLog,
  ) {}

  /** Undefined if the message is ordinary text. */
  async match(admitted: Admitted, account: Account): Promise<MatchedCommand | undefined> {
    const { bash } = this.settings.current.config.commands;
    const detected = detectCommand(admitted.message, this.handlers.registry, account, bash);
    if (!detected) return undefined;
    if (detected.kind === 'for-another-bot') return this.#refused(admitted, 'ignored', 'A command for another bot.');

    // First, since the command itself may have changed what decides below: the run, the sender's role, a flag.
    const earlier = await this.execution.earlierResult(admitted);
    if (earlier) return this.#settled(earlier, admitted, account);

    const { command, args, isNative } = detected;
    const role = await this.#roleOf(admitted);
    const call: Call = { ...admitted, ...this.#contextOf(admitted), command, args, role, account };
    if (isTurnWithDirectives(call)) return undefined;

    const { config } = call.settings;
    const isRead = isNative || readsTypedCommands(account, config);
    const permission = decidePermission(command, role, admitted.message, config);
    if (detected.kind === 'bare-stop') {
      if (!isRead || permission.kind !== 'allow' || !(await this.activities.hasWork(admitted))) return undefined;
    }
    if (!isRead) return this.#refused(admitted, 'text_commands_off', `/${command.name}`);
    if (permission.kind === 'ignore') return this.#refused(admitted, 'command_unauthorized', `/${command.name}`);
    if (permission.kind === 'refuse')
      return this.#refused(admitted, permission.reason, permission.text, permission.text);

    const outcome = await this.execution.prepare(call);
    if (typeof outcome !== 'function') return this.#settled(outcome, admitted, account);
    return {
      discardsBatch: command.discardsBatch === true,
      run: async (lane) => this.#conclude(await this.execution.commit(admitted, outcome), admitted, account, lane),
    };
  }

  /** The message with its inline directives moved from its text to its `overrides`. Undefined if they are refused. */
  async withoutDirectives(admitted: Admitted, account: Account, lane: Source): Promise<Admitted | undefined> {
    const { message } = admitted;
    if (!this.handlers.registry.mayHoldDirective(message.text) || message.forwarded) return admitted;
    const context = this.#contextOf(admitted);
    if (!readsTypedCommands(account, context.settings.config)) return admitted;
    const taken = (await this.#roleOf(admitted)) === 'admitted' ? undefined : takeDirectives(message, context);
    if (!taken) return admitted;
    // Only the text of `/reset` or `/steer` can be all directives, and a turn must say something.
    if (taken.texts.text === '' && message.attachments.length === 0) return admitted;
    const overrides = { ...taken.overrides, ...admitted.overrides };
    if (overrides.thinking) {
      const session = await this.store.sessions.find(admitted.sessionKey);
      const reply = whyNotThinking({ ...session?.overrides, ...overrides }, context);
      if (reply) return void (await this.execution.announce({ reply }, admitted, lane));
    }
    return { ...admitted, message: { ...message, ...taken.texts }, overrides };
  }

  async #conclude(result: Result, admitted: Admitted, account: Account, lane: Source): Promise<Admitted | undefined> {
    await this.execution.announce(result, admitted, lane);
    if (!result.turn) return undefined;
    const { text, overrides, internal } = result.turn;
    const message = { ...admitted.message, text, textForAgent: undefined };
    return this.withoutDirectives({ ...admitted, message, overrides, internal }, account, lane);
  }

  #settled(result: Result, admitted: Admitted, account: Account): MatchedCommand {
    return { discardsBatch: false, run: (lane) => this.#conclude(result, admitted, account, lane) };
  }

  #refused(admitted: Admitted, reason: Reason, detail: string, reply?: string): MatchedCommand {
    return {
      discardsBatch: false,
      run: async (lane) => {
        await this.execution.announce({ reply }, admitted, lane);
        await this.decisions.record(about(admitted), reason, detail);
        return undefined;
      },
    };
  }

  async #roleOf(admitted: Admitted): Promise<Role> {
    const role = configuredRole(admitted.message, admitted, this.settings.current.config);
    if (role) return role;
    return (await this.store.hasGrant(grantFor(admitted.message))) ? 'authorised' : 'admitted';
  }

  #contextOf({ agentId, isOwner, message }: Admitted): DirectiveContext {
    const settings = this.settings.current;
    const agent = settings.agent(agentId) ?? settings.defaultAgent;
    return {
      settings,
      agent,
      isOwner,
      sender: message,
      registry: this.handlers.registry,
      botUsername: message.botUsername,
    };
  }
}

/** Whether the command that begins the message is only a directive, with text or a file for the agent after it. */
function isTurnWithDirectives(call: Call): boolean {
  if (!call.command.isDirective) return false;
  const { problem, hasText } = readLeadingOptions(call.command, call.args, call);
  if (problem === undefined) return hasText || call.message.attachments.length > 0;
  // To a sender who may give none, directives are plain words, valid or not.
  return hasText && call.role === 'admitted';
}
