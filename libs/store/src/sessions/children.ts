import type { Child, ChildOptions } from '@turnlane/contracts';
import { lockUntilCommit, type Queries } from '../database/database.js';
import type { ChildSession, Prisma } from '../generated/client.js';

/** Ended children that a list shows, beside all that run. */
const RECENT = 20;

export type NewChild = Omit<Child, 'number' | 'state' | 'endedBy' | 'createdAt' | 'endedAt'> & {
  /** Names what asked for it, so that a replay finds it. */
  readonly cause: string;
};

/** Subagents and ACP sessions. Whatever starts or ends one does so in a transaction that has locked its family. */
export class Children {
  constructor(private readonly queries: Queries) {}

  /** @param key The topmost of a child's ancestors. */
  lockFamily(key: string): Promise<void> {
    return this.queries.orm((prisma) => lockUntilCommit(prisma, `family:${key}`));
  }

  /** Their number has a limit across families. Take this before a family's lock. */
  lockAcpSessions(): Promise<void> {
    return this.queries.orm((prisma) => lockUntilCommit(prisma, 'acp-sessions'));
  }

  async add(child: NewChild): Promise<Child> {
    const { key, parentKey, ancestors, origin, options } = child;
    const row = await this.queries.orm(async (prisma) => {
      await lockUntilCommit(prisma, `child:${key}`);
      const { _max: last } = await prisma.childSession.aggregate({ where: { parentKey }, _max: { number: true } });
      const number = (last.number ?? 0) + 1;
      const isAwaited = origin.internal === 'subagent-task';
      return prisma.childSession.create({
        data: { ...child, number, isAwaited, ancestors: [...ancestors], options: { ...options } },
      });
    });
    return fromRow(row);
  }

  async find(key: string): Promise<Child | undefined> {
    return (await this.#where({ key }))[0];
  }

  /** Waits for the transaction that is adding it, if there is one. */
  async findOnceAdded(key: string): Promise<Child | undefined> {
    const found = await this.find(key);
    if (found) return found;
    await this.queries.orm((prisma) => lockUntilCommit(prisma, `child:${key}`));
    return this.find(key);
  }

  async causedBy(cause: string): Promise<Child | undefined> {
    return (await this.#where({ cause }))[0];
  }

  /** Those that run and the latest that do not, oldest first. */
  async of(parentKey: string): Promise<Child[]> {
    const running = await this.#where({ parentKey, state: 'running' });
    const ended = await this.#where({ parentKey, state: { not: 'running' } }, RECENT);
    return [...running, ...ended].sort((a, b) => a.number - b.number);
  }

  /** The children of any session that have this key, id or label, newest first. */
  named(name: string): Promise<Child[]> {
    return this.#where({ OR: [{ key: name }, { id: name }, { label: name }] }, RECENT);
  }

  /** Of every kind and state, at any depth. */
  async keysBelow(key: string): Promise<string[]> {
    return (await this.#where({ ancestors: { has: key } })).map((child) => child.key);
  }

  running(kind: Child['kind'], parentKey?: string): Promise<Child[]> {
    return this.#where({ kind, parentKey, state: 'running' });
  }

  /** Resolves to whether it was running. */
  async end(key: string, state: Child['state'], endedBy?: string): Promise<boolean> {
    return (await this.#update({ key, state: 'running' }, { state, endedBy, endedAt: new Date() })).length > 0;
  }

  /** Kills the subagents below a session and resolves to their keys. One that has only just ended falls silent. */
  async killBelow(key: string): Promise<string[]> {
    const below = { kind: 'subagent', ancestors: { has: key } };
    await this.#update({ ...below, endedBy: { not: null } }, { endedBy: null });
    return this.#update({ ...below, state: 'running' }, { state: 'killed', endedAt: new Date() });
  }

  /** Notes that a subagent has read these children's outcomes, and resolves to whether it awaits others. */
  async awaitsMore(parentKey: string, heardKeys: readonly string[]): Promise<boolean> {
    await this.#update({ parentKey, key: { in: [...heardKeys] } }, { isAwaited: false });
    return (await this.#where({ parentKey, isAwaited: true }, 1)).length > 0;
  }

  /** Lays `change` over the child's options. Null removes one. */
  async setOptions(key: string, change: Partial<Record<keyof ChildOptions, unknown>>): Promise<void> {
    await this.queries.orm(
      (prisma) => prisma.$executeRaw`
        UPDATE child_sessions SET options = jsonb_strip_nulls(options || ${JSON.stringify(change)}::jsonb)
        WHERE key = ${key}`,
    );
  }

  async #where(where: Prisma.ChildSessionWhereInput, take?: number): Promise<Child[]> {
    const orderBy = { createdAt: 'desc' } as const;
    return (await this.queries.orm((prisma) => prisma.childSession.findMany({ where, orderBy, take }))).map(fromRow);
  }

  async #update(where: Prisma.ChildSessionWhereInput, data: Prisma.ChildSessionUpdateInput): Promise<string[]> {
    const rows = await this.queries.orm((prisma) =>
      prisma.childSession.updateManyAndReturn({ where, data, select: { key: true } }),
    );
    return rows.map(({ key }) => key);
  }
}

function fromRow(row: ChildSession): Child {
  return row as unknown as Child;
}
