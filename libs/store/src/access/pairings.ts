import { lockUntilCommit, type Queries } from '../database/database.js';

export interface PairingRequest {
  readonly channel: string;
  readonly accountId: string;
  readonly senderId: string;
  readonly senderName: string | null;
  readonly code: string;
  readonly expiresAt: Date;
}

export type PairingOffer = { kind: 'offered'; code: string } | { kind: 'already-asked' } | { kind: 'too-many' };

export class Pairings {
  constructor(private readonly queries: Queries) {}

  /** Stores a request unless the sender has one or `maxPending` wait. The same receipt gets the same code again. */
  offer(request: PairingRequest & { receiptId: string }, maxPending: number): Promise<PairingOffer> {
    const { channel, accountId, senderId } = request;
    return this.queries.transaction((queries) =>
      queries.orm(async (prisma): Promise<PairingOffer> => {
        await lockUntilCommit(prisma, `pairing:${channel}:${accountId}`);
        await prisma.pairingRequest.deleteMany({ where: { channel, accountId, expiresAt: { lte: new Date() } } });
        const standing = await prisma.pairingRequest.findMany({ where: { channel, accountId } });

        const own = standing.find((other) => other.senderId === senderId);
        if (own)
          return own.receiptId === request.receiptId ? { kind: 'offered', code: own.code } : { kind: 'already-asked' };
        if (standing.filter(({ rejected }) => !rejected).length >= maxPending) return { kind: 'too-many' };
        await prisma.pairingRequest.create({ data: request });
        return { kind: 'offered', code: request.code };
      }),
    );
  }

  pending(where: { channel?: string; code?: string }): Promise<PairingRequest[]> {
    return this.queries.orm((prisma) =>
      prisma.pairingRequest.findMany({
        where: { ...where, rejected: false, expiresAt: { gt: new Date() } },
        omit: { receiptId: true, rejected: true },
        orderBy: { expiresAt: 'asc' },
      }),
    );
  }

  async remove(code: string): Promise<void> {
    await this.queries.orm((prisma) => prisma.pairingRequest.deleteMany({ where: { code } }));
  }

  /** The request stays until it expires, so that its sender gets no new code before then. */
  async reject(code: string): Promise<void> {
    await this.queries.orm((prisma) => prisma.pairingRequest.updateMany({ where: { code }, data: { rejected: true } }));
  }
}
