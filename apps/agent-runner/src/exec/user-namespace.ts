import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describeError } from '@turnlane/contracts';
import type { Logger } from '@turnlane/runtime';

/** From a user namespace of its own, Linux lets a process read no other's environment or memory, ours included. */
const UNSHARE = ['unshare', '--user', '--map-current-user'] as const;

/** What to start a command with, so that it cannot take our secrets from `/proc`. Empty if this system forbids it. */
export async function userNamespaceWrapper(log: Logger): Promise<readonly string[]> {
  const [program, ...args] = UNSHARE;
  try {
    await promisify(execFile)(program, [...args, 'true']);
    return UNSHARE;
  } catch (error) {
    log.warn(
      { cause: describeError(error) },
      "The agent's commands can read this process's environment, since unshare does not work here. Set tools.exec.sandboxCommand",
    );
    return [];
  }
}
