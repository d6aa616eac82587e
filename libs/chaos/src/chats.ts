import type { Kind } from './history.js';
import { deckOf, Random } from './random.js';

/** The bot's accounts: whole replies, replies in blocks, and replies with a preview. */
type Account = 'whole' | 'blocks' | 'previews';
export const OWNER = 2;
const CHAT_LENGTH = 12;
const FIRST_CHAT = 1000;

const ANYWHERE = { plain: 40, tool: 3, long: 2, streamed: 3, whoami: 1 };
const ACCOUNT_DECK = deckOf({ whole: 4, blocks: 1, previews: 1 });
const STYLES = {
  direct: { queue: 'followup', kinds: deckOf<Kind>({ ...ANYWHERE, stop: 2 }) },
  group: { queue: 'followup', kinds: deckOf<Kind>({ ...ANYWHERE, aside: 8, spawn: 2 }) },
  collecting: { queue: 'collect', kinds: deckOf<Kind>(ANYWHERE) },
  steering: { queue: 'steer', kinds: deckOf<Kind>(ANYWHERE) },
} as const;

export interface PlannedMessage {
  readonly kind: Kind;
  /** Follows the last one with no pause. */
  readonly isInBurst: boolean;
  readonly isRedelivered: boolean;
}

export interface PlannedChat {
  /** A group's is negative. */
  readonly id: number;
  readonly account: Account;
  readonly queue: 'followup' | 'collect' | 'steer';
  readonly messages: readonly PlannedMessage[];
}

/** Chats with this many messages in all. Each is short, so that a turn costs the same at any size of run. */
export function* planChats(seed: number, messageCount: number): Generator<PlannedChat> {
  for (let index = 0; index * CHAT_LENGTH < messageCount; index++) {
    const random = new Random(seed, `chat ${index}`);
    const style = random.pick([STYLES.direct, ...Object.values(STYLES)]);
    yield {
      id: (FIRST_CHAT + index) * (style === STYLES.group ? -1 : 1),
      account: random.pick(ACCOUNT_DECK),
      queue: style.queue,
      messages: Array.from({ length: Math.min(CHAT_LENGTH, messageCount - index * CHAT_LENGTH) }, () => ({
        kind: random.pick(style.kinds),
        isInBurst: random.oneIn(3),
        isRedelivered: random.oneIn(20),
      })),
    };
  }
}
