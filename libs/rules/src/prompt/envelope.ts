import { type AgentSettings, channelDetails, type InboundMessage, type Turn } from '@turnlane/contracts';
import { roughDuration, wallTime } from '../clock.js';
import { describeDropped, type Dropped } from './dropped.js';
import { bodyOf, neutralName, quotedLine, senderLabel, untrustedBlock } from './untrusted.js';

const HISTORY_MARKER = '[Chat messages since your last reply - for context]';
const CURRENT_MARKER = '[Current message - respond to this]';
const STOPPED_NOTE = '[The user stopped your work on the messages above. Do not go on with it unless you are asked to]';

export interface TurnSetting {
  readonly agent: Pick<AgentSettings, 'envelopeTimezone' | 'envelopeTimestamp' | 'envelopeElapsed' | 'userTimezone'>;
  readonly channelLabel: string;
  /** When the session's previous message was written. */
  readonly previousAt?: number;
  readonly dropped?: Dropped;
  /** Whether the messages before it were left unanswered by `/stop`. */
  readonly followsStop?: boolean;
}

/** The user message for one turn: untrusted context, then any pending history, then the message in its envelope. */
export function describeTurn({ message, history = [] }: Turn, setting: TurnSetting): string {
  const blocks = [
    ...(setting.followsStop ? [STOPPED_NOTE] : []),
    ...(setting.dropped ? [describeDropped(setting.dropped)] : []),
    ...contextBlocks(message),
  ];
  // An adapter that wraps history itself has labelled the sender too.
  const isLabelled = message.chatType !== 'direct' && !message.isWrapped;
  const current = `${header(message, setting)} ${isLabelled ? `${senderLabel(message)}: ` : ''}${bodyOf(message)}`;
  if (history.length === 0) return [...blocks, current].join('\n\n');

  const lines = history.map(({ sender, text }) => quotedLine(sender, text));
  const pending = untrustedBlock('what others wrote in this chat', [HISTORY_MARKER, ...lines]);
  return [...blocks, pending, `${CURRENT_MARKER}\n${current}`].join('\n\n');
}

/** What follows the envelope in such a message. Context comes in lines that are indented, or that end with their bracket. */
export function withoutEnvelope(described: string): string {
  const envelope = /(?:^|\n)\[[^[\]\n]*\] /.exec(described);
  return envelope ? described.slice(envelope.index + envelope[0].length) : described;
}

function header(message: InboundMessage, { agent, channelLabel, previousAt }: TurnSetting): string {
  const from =
    message.chatType === 'direct'
      ? senderLabel(message)
      : neutralName(message.conversationName ?? message.conversationId);
  const parts = [channelLabel, from];
  if (agent.envelopeElapsed === 'on' && previousAt !== undefined)
    parts.push(`+${roughDuration(message.timestamp - previousAt)}`);
  if (agent.envelopeTimestamp === 'on') {
    const { envelopeTimezone: zone, userTimezone } = agent;
    const { weekday, date, time, zoneName } = wallTime(
      message.timestamp,
      zone === 'local' || zone === 'user' ? userTimezone : zone,
    );
    parts.push(weekday, date, time, zoneName);
  }
  return `[${parts.join(' ')}]`;
}

export function* contextBlocks({ replyTo, forwarded, metadata = {} }: Partial<InboundMessage>): Generator<string> {
  if (replyTo?.text) {
    yield untrustedBlock('the message that this one replies to', [
      quotedLine(neutralName(replyTo.sender ?? 'Someone'), replyTo.text),
    ]);
  }
  if (forwarded)
    yield untrustedBlock('the message below is forwarded', [`From: ${neutralName(forwarded.from ?? 'unknown')}`]);
  const details = channelDetails(metadata);
  if (details.length > 0) {
    yield untrustedBlock(
      'details from the channel',
      details.map(([name, value]) => quotedLine(neutralName(name), value)),
    );
  }
}
