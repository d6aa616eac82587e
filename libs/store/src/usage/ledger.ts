import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { OutageError, type Purpose, type TokenUsage } from '@turnlane/contracts';
import type { Database, Statement } from '../database/database.js';

/** Most entries leave sooner, with the step that their call wrote. */
const FLUSH_AFTER_MS = 100;
const RETRY_AFTER_MS = 1000;

export interface LedgerEntry {
  readonly agentId: string;
  readonly model: string;
  readonly purpose: Purpose;
  readonly sessionKey: string;
  /** The session's `resetAt`, which tells the calls since its last reset from those before. */
  readonly resetAt: number;
  readonly sender: string | undefined;
  readonly usage: TokenUsage;
  /** Unset if the model has no prices. */
  readonly cost: number | undefined;
}

/** Stores the entries in a JSON parameter. It is safe to repeat. */
export const insertEntries = (parameter: string): string =>
  `INSERT INTO model_calls SELECT * FROM json_populate_recordset(NULL::model_calls, ${parameter}::json) ON CONFLICT DO NOTHING`;

const INSERT: Statement = { name: 'enter-model-calls', text: insertEntries('$1') };

/** Takes down every paid call. Nothing waits for it, and it adds no statement to an ordinary turn. */
export class Ledger {
  #unwritten: object[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Database,
    private readonly onLoss: (error: unknown) => void,
  ) {}

  enter({ agentId, model, purpose, sessionKey, resetAt, sender, usage, cost }: LedgerEntry): void {
    this.#unwritten.push({
      at: new Date().toISOString(),
      id: randomUUID(),
      agent_id: agentId,
      model,
      purpose,
      session_key: sessionKey,
      session_reset_at: resetAt,
      sender,
      calls: 1,
      input: usage.input,
      output: usage.output,
      reasoning: usage.reasoning,
      cached: usage.cached,
      cost,
      is_sum: false,
    });
    this.#timer ??= setTimeout(() => this.#writeAlone(this.#take()), FLUSH_AFTER_MS).unref();
  }

  /** Has a statement that is made anyway store what is unwritten, by way of `insertEntries`. */
  async alongWith<Result>(write: (entries: string) => Promise<Result>): Promise<Result> {
    const entries = this.#take();
    try {
      return await write(JSON.stringify(entries));
    } catch (error) {
      this.#writeAlone(entries);
      throw error;
    }
  }

  /** For a process that is about to end. */
  flush(): Promise<void> {
    return this.#write(this.#take()).catch(this.onLoss);
  }

  #take(): object[] {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#unwritten.splice(0);
  }

  #writeAlone(entries: readonly object[]): void {
    this.#write(entries).catch(async (error: unknown) => {
      if (!(error instanceof OutageError)) return this.onLoss(error);
      await sleep(RETRY_AFTER_MS, undefined, { ref: false });
      this.#writeAlone(entries);
    });
  }

  async #write(entries: readonly object[]): Promise<void> {
    if (entries.length > 0) await this.database.sql(INSERT, [JSON.stringify(entries)]);
  }
}
