import { LANE_KINDS } from '@turnlane/contracts';
import { type Backlog, backlogOf, countEntries, type Lanes, memoryShare } from '@turnlane/lanes';
import { countDeadLetters, type Store } from '@turnlane/store';
import { Gauge, Registry } from 'prom-client';
import { catchError, firstValueFrom, from, of, timeout } from 'rxjs';

/** Well within a scraper's patience, since the process's own metrics matter most during an outage. */
const PATIENCE_MS = 3000;

/** What the stores say now. One that does not answer has no series, since a zero would make an autoscaler shrink. */
export async function readStoreMetrics(lanes: Lanes, store: Store): Promise<Registry> {
  const [redis, deadLetters] = await Promise.all([
    // Commands would only pile up behind a connection that is down.
    lanes.redis.status === 'ready' ? ifAnswered(readRedis(lanes)) : undefined,
    ifAnswered(countDeadLetters(store.database)),
  ]);

  const registry = new Registry();
  const gauge = (name: string, labelNames: string[], help: string): Gauge =>
    new Gauge({ name: `turnlane_${name}`, help, labelNames, registers: [registry] });
  const isUp = gauge('store_up', ['store'], 'Whether the store answered this scrape.');
  isUp.set({ store: 'redis' }, Number(redis !== undefined));
  isUp.set({ store: 'postgres' }, Number(deadLetters !== undefined));

  if (deadLetters !== undefined) gauge('dead_letters', [], 'Entries that are set aside.').set(deadLetters);
  if (redis) {
    gauge('redis_memory_ratio', [], 'Share of maxmemory in use on the fullest master.').set(redis.memory);
    const counts = gauge('lane_backlog', ['lane'], 'Conversations or sessions with unfinished work.');
    const depths = gauge('lane_entries', ['lane'], 'Unfinished entries in those conversations or sessions.');
    const ages = gauge('lane_oldest_entry_age_seconds', ['lane'], 'Age of the oldest unfinished work.');
    for (const [index, { name: lane }] of LANE_KINDS.entries()) {
      const { lanes: count, entries, oldestAt = Infinity } = redis.backlogs[index]!;
      counts.set({ lane }, count);
      depths.set({ lane }, entries);
      ages.set({ lane }, Math.max(0, Date.now() - oldestAt) / 1000);
    }
  }
  return registry;
}

async function readRedis(lanes: Lanes): Promise<{ memory: number; backlogs: (Backlog & { entries: number })[] }> {
  const [memory, ...backlogs] = await Promise.all([
    memoryShare(lanes.redis),
    ...LANE_KINDS.map(async (kind) => {
      const backlog = await backlogOf(lanes, kind);
      return { ...backlog, entries: backlog.lanes && (await countEntries(lanes, kind, backlog.lanes)) };
    }),
  ]);
  return { memory, backlogs };
}

function ifAnswered<Answer>(answer: Promise<Answer>): Promise<Answer | undefined> {
  return firstValueFrom(
    from(answer).pipe(
      timeout(PATIENCE_MS),
      catchError(() => of(undefined)),
    ),
  );
}
