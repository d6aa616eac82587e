import { lockUntilCommit, type Queries } from '../database/database.js';

/** The answers of commands that changed something, so that a replay gives the same answer and changes nothing. */
export class CommandResults {
  constructor(private readonly queries: Queries) {}

  async find(id: string): Promise<unknown> {
    return (await this.queries.orm((prisma) => prisma.commandResult.findUnique({ where: { id } })))?.result;
  }

  /** Runs `effect` and stores its result, unless one is stored. Call it in the transaction that `effect` writes in. */
  async once(id: string, effect: () => Promise<object>): Promise<unknown> {
    await this.queries.orm((prisma) => lockUntilCommit(prisma, `command:${id}`));
    const stored = await this.find(id);
    if (stored) return stored;
    const result = await effect();
    await this.queries.orm((prisma) => prisma.commandResult.create({ data: { id, result } }));
    return result;
  }
}
