import type {
  HandoffContext,
  InboundMessage,
  MediaRef,
  PreprocessedContext,
  ReceivedContext,
  Reply,
  Route,
  SentContext,
} from '@turnlane/contracts';

export interface Understanding {
  readonly textForAgent: string;
  readonly transcript?: string;
  readonly media: readonly MediaRef[];
}

type DeliveryEnd = Pick<SentContext, 'success' | 'error' | 'messageId'>;

export function receivedContext(message: InboundMessage): ReceivedContext {
  const { from, to, text, timestamp, messageId, threadId } = message;
  const metadata = { ...message.metadata, ...originOf(message), to, threadId };
  return { ...placeOf(message), from, content: text, timestamp, messageId, metadata };
}

export function preprocessedContext(message: InboundMessage, understanding: Understanding): PreprocessedContext {
  const { from, to, text: body, timestamp, messageId } = message;
  const { textForAgent: bodyForAgent, transcript } = understanding;
  const understood = { bodyForAgent, transcript, mediaType: mainMediaOf(understanding)?.mimeType };
  const whereabouts = { ...placeOf(message), ...groupOf(message), ...originOf(message) };
  return { ...whereabouts, from, to, body, timestamp, messageId, ...understood };
}

/** The file that an event's `mediaPath` and `mediaType` tell of: the recording if there is one, or else the first. */
export function mainMediaOf({ media }: Understanding): MediaRef | undefined {
  return media.find(({ mimeType }) => mimeType.startsWith('audio/')) ?? media[0];
}

export function handoffContext(message: InboundMessage, reason: string): HandoffContext {
  return { ...placeOf(message), senderId: message.senderId, reason };
}

export function sentContext({ route, text, parts }: Reply, end: DeliveryEnd): SentContext {
  const content = parts?.map(({ plain }) => plain).join('\n') ?? text;
  return { ...placeOf(route), ...groupOf(route), to: route.conversationId, content, ...end };
}

function placeOf(route: Route): Pick<SentContext, 'channelId' | 'accountId' | 'conversationId'> {
  return { channelId: route.channel, accountId: route.accountId, conversationId: route.conversationId };
}

function groupOf({ chatType, conversationId }: Route): Pick<SentContext, 'isGroup' | 'groupId'> {
  return chatType === 'direct' ? { isGroup: false } : { isGroup: true, groupId: conversationId };
}

type Origin = Pick<InboundMessage, 'provider' | 'surface' | 'senderId' | 'senderName' | 'senderUsername'>;

function originOf({ provider, surface, senderId, senderName, senderUsername }: InboundMessage): Origin {
  return { provider, surface, senderId, senderName, senderUsername };
}
