import type { AppMentionEvent, GenericMessageEvent, MessageMetadata } from '@slack/types';

export const BOT = { userId: 'UBOT', botId: 'BBOT', name: 'turn.lane', teamId: 'T1' };

/** A message of the bot's. */
export interface SlackPost {
  readonly channel: string;
  readonly ts: string;
  readonly thread_ts?: string;
  readonly metadata?: MessageMetadata;
  /** As a user sees it. */
  shown: string;
}

export interface SlackUpload {
  readonly name: string;
  bytes?: Buffer;
  sharedIn?: { channel: string; thread_ts?: string };
}

/** What has been said and shared. */
export class Workspace {
  readonly posts: SlackPost[] = [];
  /** By file id. */
  readonly files = new Map<string, SlackUpload>();
  readonly groupDms = new Set<string>();
  #count = 0;

  nextTs(): string {
    return `${Math.floor(Date.now() / 1000)}.${String(++this.#count).padStart(6, '0')}`;
  }

  addFile(file: SlackUpload): string {
    const id = `F${this.files.size + 1}`;
    this.files.set(id, file);
    return id;
  }

  /** A channel whose id begins with `D` is a direct chat. */
  message(channel: string, user: string, text: string, more?: Partial<GenericMessageEvent>): GenericMessageEvent {
    const ts = more?.ts ?? this.nextTs();
    const channel_type = channel.startsWith('D') ? 'im' : this.groupDms.has(channel) ? 'mpim' : 'channel';
    return { type: 'message', subtype: undefined, channel, channel_type, user, text, ts, event_ts: ts, ...more };
  }

  /** The second event that a mention raises. */
  twinOf({ channel, user, text = '', ts, thread_ts }: GenericMessageEvent): AppMentionEvent {
    return { type: 'app_mention', channel, user, text, ts, event_ts: ts, thread_ts };
  }
}
