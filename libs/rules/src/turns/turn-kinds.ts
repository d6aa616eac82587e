import type { Turn } from '@turnlane/contracts';

export type TurnKind = 'person' | NonNullable<Turn['internal']>;

/** How the pipeline treats one kind of turn. Code asks for a trait, and never for the kind. */
export interface TurnTraits {
  /** A person wrote it. Only then do queue modes, the cap, the sender's rate, media and the envelope apply. */
  readonly isFromPerson: boolean;
  /** Whether it acts for the sender of its message, whose budget then pays. Otherwise it acts for the agent itself. */
  readonly actsForSender: boolean;
  /** Whether a newer message in `interrupt` mode ends its run. */
  readonly isInterruptible: boolean;
  /** The limit on runs at once that it counts against, if it starts a run. */
  readonly pool: 'runs' | 'subagents' | undefined;
  /** Where the result of its run goes. */
  readonly output: 'chat' | 'compaction-report' | 'alert' | 'parent';
  /** Whether somebody in the chat waits for the result. Such a turn may be silent only in a group, and is told of a delay. */
  readonly isAwaited: boolean;
  /** What becomes of it while an operator has the conversation. `sent` goes to the chat and into the transcript. */
  readonly inTakeover: 'recorded' | 'dropped' | 'run' | 'sent';
  /** Whether an operator can have it run again once it has waited in vain for a model. */
  readonly leavesDeadLetter: boolean;
  /** Set if a later one makes up for it. It then waits no longer than this for a model. */
  readonly lapsesAfterMs?: number;
}

const INTERNAL = {
  isFromPerson: false,
  actsForSender: true,
  isInterruptible: true,
  pool: 'runs',
  output: 'chat',
  isAwaited: false,
  inTakeover: 'recorded',
  leavesDeadLetter: true,
} as const satisfies TurnTraits;

const TURN_KINDS: Readonly<Record<TurnKind, TurnTraits>> = {
  person: { ...INTERNAL, isFromPerson: true, isAwaited: true },
  // It says nothing in the agent's name, so it works during a takeover.
  compaction: { ...INTERNAL, output: 'compaction-report', isAwaited: true, inTakeover: 'run' },
  heartbeat: {
    ...INTERNAL,
    actsForSender: false,
    output: 'alert',
    inTakeover: 'dropped',
    leavesDeadLetter: false,
    lapsesAfterMs: 90_000,
  },
  // A subagent's work or result, once interrupted, would never be told. Its session ends when it fails.
  'subagent-task': {
    ...INTERNAL,
    isInterruptible: false,
    pool: 'subagents',
    output: 'parent',
    leavesDeadLetter: false,
  },
  announcement: { ...INTERNAL, isInterruptible: false },
  'operator-reply': { ...INTERNAL, pool: undefined, inTakeover: 'sent' },
  'hand-back': { ...INTERNAL, isAwaited: true, inTakeover: 'dropped' },
};

export function traitsOf({ internal }: Pick<Turn, 'internal'>): TurnTraits {
  return TURN_KINDS[internal ?? 'person'];
}

/** Every place that a run's result can go. */
export const TURN_OUTPUTS = [...new Set(Object.values(TURN_KINDS).map(({ output }) => output))];
