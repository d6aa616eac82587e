import type { Tool } from '@turnlane/agent';
import type { RunContext } from '../core/run-context.js';

/** Offers tools to a run. What only an owner may use is offered only if the run's first turn `isOwner`. */
export interface ToolSource {
  toolsFor(context: RunContext): readonly Tool[] | Promise<readonly Tool[]>;
}
