import type { BackendKind } from '@turnlane/contracts';

/** What one kind of agent back end can do. */
export interface BackendAbilities {
  /** Whether it is offered our tools. One that is not has only its answer to speak with. */
  readonly takesTools: boolean;
  /** Whether it keeps a history of its own, so that it knows by itself when a run was stopped. */
  readonly keepsHistory: boolean;
}

export const BACKENDS: Readonly<Record<BackendKind, BackendAbilities>> = {
  model: { takesTools: true, keepsHistory: false },
  acp: { takesTools: false, keepsHistory: true },
};
