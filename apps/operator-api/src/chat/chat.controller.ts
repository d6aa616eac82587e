import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Body, Controller, ForbiddenException, Get, Param, Post, Query } from '@nestjs/common';
import { normaliseMessage } from '@turnlane/channels';
import { type ChannelMessage, REASONS, SIDE_REASONS } from '@turnlane/contracts';
import {
  type ChatMessage,
  chatMessageSchema,
  chatReceiptSchema,
  type ChatReplies,
  chatRepliesSchema,
  ownSessionSchema,
} from '@turnlane/contracts/operator';
import { agentIdIn, destinationOf } from '@turnlane/rules';
import { type Account, ChannelAccounts, Intake, LiveSettings, ReplyFeeds } from '@turnlane/runtime';
import { Decisions } from '@turnlane/store';
import { z } from 'zod';
import { agentIdOf } from '../agents/agent-of.js';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';

const CHANNEL = 'webchat';
const OPERATOR = 'operator';
const POLL_MS = 100;
/** Short, because a stopping process waits for its open requests. */
const MAX_WAIT_MS = 2000;

/** The `webchat` channel: the operator talks to the agent as its owner, through the same pipeline as everyone. */
@Controller('api/chat')
export class ChatController {
  constructor(
    private readonly intake: Intake,
    private readonly accounts: ChannelAccounts,
    private readonly feeds: ReplyFeeds,
    private readonly settings: LiveSettings,
    private readonly decisions: Decisions,
  ) {}

  @Get()
  @Returns({ summary: 'The session that a message goes to unless it names one', schema: ownSessionSchema })
  own(): { sessionKey: string } {
    const { settings, channel } = this.#account;
    const message = normaliseMessage(settings, operatorMessage({ text: '' }), Date.now());
    return { sessionKey: destinationOf(message, this.settings.current, channel.capabilities).sessionKey };
  }

  @Post()
  @Returns({ summary: 'Send a message or a command to a session, as its owner', schema: chatReceiptSchema })
  async send(@Body(parsed(chatMessageSchema)) body: ChatMessage): Promise<{ messageId: string }> {
    if (!this.#account.settings.enabled)
      throw new ForbiddenException('The web chat is off. Set channels.webchat.enabled to true.');
    if (body.sessionKey) agentIdOf(this.settings.current, agentIdIn(body.sessionKey));
    const message = operatorMessage(body);
    await this.intake.accept(this.#account.settings, [{ kind: 'message', message }]);
    return { messageId: message.messageId };
  }

  @Get(':messageId')
  @Returns({ summary: 'Wait up to 2 s for its replies. Ask again until they are complete', schema: chatRepliesSchema })
  async replies(
    @Param('messageId', parsed(z.uuid())) messageId: string,
    @Query('after', parsed(z.coerce.number().int().min(0).default(0))) after: number,
  ): Promise<ChatReplies> {
    for (let waitedMs = 0; ; waitedMs += POLL_MS) {
      const [parts, decisions] = await Promise.all([
        this.feeds.read(messageId),
        this.decisions.forMessage(CHANNEL, messageId),
      ]);
      const reasons = decisions
        .filter(({ reason }) => !SIDE_REASONS.includes(reason))
        .map((decision) => ({ ...decision, meaning: REASONS[decision.reason] }));
      const texts = parts.slice(after).map(({ text }) => text);
      const isComplete = parts.some(({ last }) => last) || reasons.length > 0;
      if (texts.length > 0 || isComplete || waitedMs >= MAX_WAIT_MS) return { texts, isComplete, reasons };
      await sleep(POLL_MS);
    }
  }

  get #account(): Account {
    return this.accounts.find({ channel: CHANNEL, accountId: 'default' })!;
  }
}

function operatorMessage({ text, sessionKey = OPERATOR }: ChatMessage): ChannelMessage {
  return { messageId: randomUUID(), chatType: 'direct', conversationId: sessionKey, senderId: OPERATOR, text };
}
