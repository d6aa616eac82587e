import { hash } from 'node:crypto';
import type { Queries } from '../database/database.js';

export interface AllowedCommand {
  readonly agentId: string;
  readonly command: string;
  /** Allowing a command in the sandbox says nothing of it on the runner. */
  readonly isSandboxed: boolean;
}

/** The shell commands that an owner answered with `allow-always`. */
export class AllowedCommands {
  constructor(private readonly queries: Queries) {}

  async add(allowed: AllowedCommand): Promise<void> {
    const data = { ...keyOf(allowed), command: allowed.command };
    await this.queries.orm((prisma) => prisma.allowedCommand.createMany({ data, skipDuplicates: true }));
  }

  async has(allowed: AllowedCommand): Promise<boolean> {
    return (await this.queries.orm((prisma) => prisma.allowedCommand.count({ where: keyOf(allowed) }))) > 0;
  }
}

function keyOf({ agentId, command, isSandboxed }: AllowedCommand): { agentId: string; digest: string } {
  return { agentId, digest: hash('sha256', JSON.stringify([command, isSandboxed])) };
}
