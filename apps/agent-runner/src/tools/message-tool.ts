import { Injectable } from '@nestjs/common';
import { defineTool, failed, type Tool, type ToolResult } from '@turnlane/agent';
import { chatTypeSchema, conversationKey, type ReplyContent, type Route } from '@turnlane/contracts';
import { LaneClient } from '@turnlane/lanes';
import { hasMessageTool } from '@turnlane/rules';
import { ChannelAccounts } from '@turnlane/runtime';
import { filterReply } from '@turnlane/text/streaming';
import { z } from 'zod';
import { WebFiles } from '../media/web-files.js';
import { Audience } from '../output/audience.js';
import { Outbox } from '../output/outbox.js';
import { digestOf, type SentHere } from '../output/sent-by-tool.js';
import type { RunContext } from '../core/run-context.js';
import { HELD_BACK, isDenied } from './held-back.js';
import { OtherChats } from './other-chats.js';
import type { ToolSource } from './tool-source.js';
import { OffersTools } from './toolbox.js';

// Strict, so that a text which was meant for somewhere else is refused, and not posted here.
const here = z.strictObject({
  action: z.literal('send').optional(),
  message: z.string().describe('Markdown. May be empty beside media.'),
  media: z.string().optional().describe('The URL of a file to send.'),
});
const anywhere = here.extend({
  target: z.string().optional().describe("The platform's id of another chat."),
  chatType: chatTypeSchema.optional().describe('Of that chat.'),
  threadId: z.string().optional(),
  channel: z.string().optional().describe('Such as telegram. Default: the current one.'),
  accountId: z.string().optional(),
});
type Sending = z.infer<typeof anywhere>;

// A message goes under the id of its call, so making the call again sends nothing more.
const spec = { name: 'message', safeToRepeat: true };
const sendHere = defineTool({ ...spec, description: 'Send a message to this chat now.', input: here });
const sendAnywhere = defineTool({
  ...spec,
  description: 'Send a message now: to this chat or, with target, to another.',
  input: anywhere,
});

@Injectable()
@OffersTools('built-in')
export class MessageTool implements ToolSource {
  constructor(
    private readonly client: LaneClient,
    private readonly accounts: ChannelAccounts,
    private readonly otherChats: OtherChats,
    private readonly files: WebFiles,
  ) {}

  toolsFor(context: RunContext): Tool[] {
    const { turn } = context.turns[0]!;
    if (!hasMessageTool(turn, context.settings.config)) return [];
    return [(turn.isOwner ? sendAnywhere : sendHere)((...call) => this.#send(context, ...call))];
  }

  async #send(context: RunContext, sending: Sending, signal: AbortSignal, callId: string): Promise<ToolResult> {
    const { text, replyTo } = filterReply(sending.message);
    if (!text.trim() && !sending.media) return failed('Not sent: the message has no text.');
    const own = context.turns[0]!.turn.message;
    const route = addresseeOf(sending, own);
    if (!route) return failed('Not sent: another channel or account needs a target.');
    const isHere = conversationKey(route) === conversationKey(own);
    const account = this.accounts.find(route);
    if (!account) return failed(`Not sent: there is no account "${route.accountId}" on a channel "${route.channel}".`);
    if (isDenied(context, route) || (!isHere && (await this.otherChats.isDenied(account, route)))) return HELD_BACK;

    const asker = { settings: context.settings, sessionKey: context.queue.lane.key };
    const file = sending.media ? await this.files.fetch(asker, sending.media, route, signal) : undefined;
    const outbox = new Outbox(context, this.client);
    const post = (id: string, content: ReplyContent): Promise<unknown> =>
      isHere ? outbox.reply(id, { ...content, hasMore: true }) : outbox.sendTo(route, id, content);
    const audience = isHere ? Audience.of(context) : undefined;
    if (text.trim())
      await post(callId, { text, isMarkdown: true, prefix: audience?.prefix([]), quote: audience?.quote(replyTo) });
    if (file) await post(`${callId}:file`, { text: '', file });

    if (!isHere) return { content: `Queued for ${route.conversationId} on ${route.channel}.`, details: { route } };
    const details: SentHere = { sentHere: digestOf(text), media: file?.id };
    return { content: 'Sent. Do not repeat it in your answer.', details };
  }
}

/** Models often fill an optional field with an empty string. */
function addresseeOf(sending: Sending, own: Route): Route | undefined {
  const channel = sending.channel || own.channel;
  const accountId = sending.accountId || (channel === own.channel ? own.accountId : 'default');
  const isOwnAccount = channel === own.channel && accountId === own.accountId;
  const conversationId = sending.target || (isOwnAccount ? own.conversationId : undefined);
  if (!conversationId) return undefined;
  const threadId = sending.threadId || (sending.target ? undefined : own.threadId);
  const chatType =
    isOwnAccount && conversationId === own.conversationId ? own.chatType : (sending.chatType ?? 'direct');
  return { channel, accountId, chatType, conversationId, threadId };
}
