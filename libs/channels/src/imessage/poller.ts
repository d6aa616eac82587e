import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { AcceptEvents, ChannelHost } from '@turnlane/contracts';
import { z } from 'zod';
import type { BlueBubbles } from './blue-bubbles.js';
import { advance, type Cursor, cursorAt, cursorSchema, type Row, rowSchema, windowStart } from './cursor.js';
import { readRow } from './row.js';

const CURSOR = 'cursor';
const PAGE_SIZE = 200;

const pageSchema = z.array(rowSchema);

/** Reads the Mac's message table. BlueBubbles' webhooks are of no use here: each is posted once, and unsigned. */
export class Poller {
  constructor(
    private readonly server: BlueBubbles,
    private readonly host: ChannelHost,
    private readonly everyMs: number,
  ) {}

  async listen(accept: AcceptEvents, signal: AbortSignal): Promise<void> {
    try {
      const stored = await this.host.recall(CURSOR);
      // A new account starts at the present, or it would answer every message that the Mac has ever had.
      let cursor = stored ? cursorSchema.parse(JSON.parse(stored)) : await this.#save(cursorAt(Date.now()));
      while (!signal.aborted) {
        const next = advance(cursor, await this.#poll(cursor, accept, signal), Date.now());
        this.host.noteConnected();
        if (!isDeepStrictEqual(next, cursor)) cursor = await this.#save(next);
        await sleep(this.everyMs, undefined, { signal });
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** Resolves to every row in the cursor's window, once the new ones are stored. */
  async #poll(cursor: Cursor, accept: AcceptEvents, signal: AbortSignal): Promise<Row[]> {
    const query = {
      after: cursor.notBefore,
      where: [{ statement: 'message.ROWID > :rowId', args: { rowId: windowStart(cursor) } }],
      with: ['chat', 'attachment'],
      sort: 'ASC',
      limit: PAGE_SIZE,
    };
    const rows: Row[] = [];
    for (;;) {
      const page = await this.server.call('message/query', { ...query, offset: rows.length }, pageSchema, signal);
      const events = page
        .filter((row) => !cursor.rowIds.includes(row.originalROWID))
        .flatMap((row) => readRow(row) ?? []);
      if (events.length > 0) await accept(events);
      rows.push(...page);
      if (page.length < PAGE_SIZE) return rows;
    }
  }

  async #save(cursor: Cursor): Promise<Cursor> {
    await this.host.remember(CURSOR, JSON.stringify(cursor));
    return cursor;
  }
}
