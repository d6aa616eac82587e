import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, or stops waiting when `signal` aborts. Never rejects. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}

/** Runs `task` again and again with a pause before each time, never twice at once, until `signal` aborts. */
export function repeat(
  pauseMs: number,
  signal: AbortSignal,
  task: () => Promise<unknown>,
  onError: (error: unknown) => void,
): void {
  void (async () => {
    for (await pause(pauseMs, signal); !signal.aborted; await pause(pauseMs, signal)) {
      await task().catch((error: unknown) => signal.aborted || onError(error));
    }
  })();
}
