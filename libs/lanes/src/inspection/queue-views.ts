import type { LaneKind } from '@turnlane/contracts';
import { Queue } from 'bullmq';
import type { Lanes } from '../lanes.js';
import { SCHEDULE_PREFIX } from '../coordination/schedules.js';
import { queueName, TIMER_PREFIX } from '../wake-ups/job-queues.js';

export interface QueueView {
  /** Such as `session/shard 3`. */
  readonly label: string;
  readonly queue: Queue;
}

/** Every BullMQ queue of these lanes and families of schedules, opened without writing to it. Close each when done. */
export function viewQueues(
  { redis, shards }: Lanes,
  kinds: readonly LaneKind<unknown>[],
  scheduleFamilies: readonly string[],
): QueueView[] {
  const view = (label: string, prefix: string, name: string): QueueView => ({
    label,
    // The connection reports its own errors.
    queue: new Queue(name, { connection: redis, prefix, skipMetasUpdate: true, skipWaitingForReady: true }).on(
      'error',
      () => {},
    ),
  });
  return [
    ...kinds
      .filter(({ wakeUp }) => wakeUp === 'job')
      .flatMap((kind) => shards.all.map((shard, index) => view(`${kind.name}/shard ${index}`, shard, queueName(kind)))),
    ...kinds.map((kind) => view(`timers/${kind.name}`, TIMER_PREFIX, queueName(kind))),
    ...scheduleFamilies.map((family) => view(`schedules/${family}`, SCHEDULE_PREFIX, family)),
  ];
}
