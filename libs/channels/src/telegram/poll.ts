import type { AcceptEvents, ChannelHost } from '@turnlane/contracts';
import { z } from 'zod';
import { doneSchema } from './bot-api.js';
import type { BotApi } from './bot-api.js';
import type { BotIdentity } from './identity.js';
import { ALLOWED_UPDATES, readUpdate } from './update.js';

const WAIT_SECONDS = 25;
const TIMEOUT_MS = (WAIT_SECONDS + 10) * 1000;

const batchSchema = z.array(z.looseObject({ update_id: z.int() }));

interface Polling {
  readonly api: BotApi;
  readonly bot: BotIdentity;
  readonly host: ChannelHost;
}

/**
 * Asking for a later offset is what acknowledges a batch, so that happens only once the batch is durable.
 * No offset is stored: the next listener gets the unacknowledged batch again, and deduplication absorbs it.
 */
export async function poll({ api, bot, host }: Polling, accept: AcceptEvents, signal: AbortSignal): Promise<void> {
  try {
    await api.call('deleteWebhook', {}, doneSchema, { signal });
    host.noteConnected();
    let offset: number | undefined;
    while (!signal.aborted) {
      const params = { offset, timeout: WAIT_SECONDS, allowed_updates: ALLOWED_UPDATES };
      const updates = await api.call('getUpdates', params, batchSchema, { signal, timeoutMs: TIMEOUT_MS });
      const last = updates.at(-1);
      if (last) await accept(await Promise.all(updates.map((update) => readUpdate(update, bot))));
      // An offset is forgotten once it has been heard: after an idle week, ids restart and may fall below it.
      offset = last && last.update_id + 1;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
