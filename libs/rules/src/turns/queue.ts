import { type Config, conversationKey, type SessionOverrides, type Turn } from '@turnlane/contracts';
import { traitsOf } from './turn-kinds.js';

/** A steady stream of messages must not keep the ones that wait from ever running. */
const MAX_WINDOWS = 5;

export interface QueueSettings {
  readonly mode: NonNullable<SessionOverrides['queueMode']>;
  readonly debounceMs: number;
  readonly cap: number;
  readonly drop: NonNullable<SessionOverrides['queueDrop']>;
}

export function queueSettingsOf(
  { messages: { queue } }: Config,
  channel: string,
  overrides: SessionOverrides,
): QueueSettings {
  return {
    mode: overrides.queueMode ?? queue.byChannel[channel] ?? queue.mode,
    debounceMs: overrides.queueDebounceMs ?? queue.debounceMsByChannel[channel] ?? queue.debounceMs,
    cap: overrides.queueCap ?? queue.cap,
    drop: overrides.queueDrop ?? queue.drop,
  };
}

/** The settings that decide what becomes of one turn. An internal one waits its turn, unless it asks to steer. */
export function queueSettingsFor(turn: Turn, session: SessionOverrides, config: Config): QueueSettings {
  const chosen = traitsOf(turn).isFromPerson ? session : { queueMode: 'followup' as const, queueDebounceMs: 0 };
  return queueSettingsOf(config, turn.message.channel, { ...chosen, ...turn.overrides });
}

/** A turn in a session's lane. All lists of them are oldest first. */
export interface Queued {
  readonly turn: Turn;
  readonly arrivedAt: number;
  readonly settings: QueueSettings;
}

/** Whether `newer` ends `older`, be that running or waiting. */
export function interrupts(newer: Queued, older: Queued): boolean {
  if (!traitsOf(older.turn).isInterruptible) return false;
  return newer.settings.mode === 'interrupt' && (newer.turn.isOwner || !older.turn.isOwner);
}

/** The waiting turns that a later one discards. */
export function superseded<Item extends Queued>(waiting: readonly Item[]): Item[] {
  const lastByAnyone = waiting.findLastIndex(({ settings }) => settings.mode === 'interrupt');
  const lastByOwner = waiting.findLastIndex(({ settings, turn }) => settings.mode === 'interrupt' && turn.isOwner);
  return waiting.filter(
    ({ turn }, index) => traitsOf(turn).isFromPerson && index < (turn.isOwner ? lastByOwner : lastByAnyone),
  );
}

/** The waiting turns that are over the cap, and whether the next turn should hear of them. */
export function overflow<Item extends Queued>(all: readonly Item[]): { dropped: Item[]; isSummarised: boolean } {
  const waiting = all.filter(({ turn }) => traitsOf(turn).isFromPerson);
  const { cap = Infinity, drop } = waiting.at(-1)?.settings ?? {};
  if (waiting.length <= cap) return { dropped: [], isSummarised: false };
  return { dropped: drop === 'new' ? waiting.slice(cap) : waiting.slice(0, -cap), isSummarised: drop === 'summarize' };
}

/** When waiting turns may go: once the newest has been followed by quiet. `freeSince` is when they first could have. */
export function releaseTime(waiting: readonly Queued[], freeSince: number): number {
  const { arrivedAt, settings } = waiting.at(-1)!;
  if (settings.mode === 'interrupt') return 0;
  return Math.min(arrivedAt + settings.debounceMs, freeSince + MAX_WINDOWS * settings.debounceMs);
}

/** The waiting turns that make up the next run. Steering messages that no run was left to read go together too. */
export function nextTogether<Item extends Queued>([first, ...rest]: readonly Item[]): Item[] {
  const mode = first!.settings.mode;
  return mode === 'collect' || mode === 'steer' ? [first!, ...joining(first!, rest, mode)] : [first!];
}

/** The waiting turns that join a run which is under way. */
export function steering<Item extends Queued>(running: Queued, waiting: readonly Item[]): Item[] {
  return joining(running, waiting, 'steer');
}

/** Only an unbroken stretch, so that nothing overtakes a turn that must run by itself. */
function joining<Item extends Queued>({ turn }: Queued, waiting: readonly Item[], mode: QueueSettings['mode']): Item[] {
  const conversation = conversationKey(turn.message);
  const end = waiting.findIndex(
    (other) =>
      other.settings.mode !== mode ||
      // One run has one reply route, one authority and one model.
      conversationKey(other.turn.message) !== conversation ||
      other.turn.isOwner !== turn.isOwner ||
      traitsOf(other.turn) !== traitsOf(turn) ||
      hasRunDirectives(other.turn),
  );
  return end === -1 ? [...waiting] : waiting.slice(0, end);
}

function hasRunDirectives({ overrides = {} }: Turn): boolean {
  return Object.keys(overrides).some((name) => !name.startsWith('queue'));
}
