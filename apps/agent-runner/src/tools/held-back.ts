import { failed } from '@turnlane/agent';
import type { Route } from '@turnlane/contracts';
import { sendPolicyOf } from '@turnlane/rules';
import type { RunContext } from '../core/run-context.js';

export const HELD_BACK = failed('Not sent: the send policy does not allow it.');

export function isDenied({ queue, settings }: RunContext, route: Route): boolean {
  return sendPolicyOf(queue.session, route, settings.config) === 'deny';
}
