import {
  type ChannelAdapter,
  type ChannelHost,
  describeError,
  type OutboundFile,
  type Route,
  type SendOutcome,
} from '@turnlane/contracts';
import { z } from 'zod';
import { HttpClient } from '../http-client.js';
import { openStream } from '../http-stream.js';
import { type FailedSend, failedSend, unposted } from '../send-outcome.js';
import { threadOf } from './outbound.js';
import type { WebApi } from './web-api.js';

type FileCalls = Required<Pick<ChannelAdapter, 'sendFile' | 'download'>>;

const UPLOAD_LIMITS = { timeoutMs: 120_000 };
/** As long as a reply is retried. */
const NOTE_LIFETIME_MS = 24 * 60 * 60_000;
const SLACK_ORIGIN = /^https:\/\/[\w.-]+\.slack(?:-gov)?\.com$/;

const slotSchema = z.object({ upload_url: z.url({ protocol: /^https?$/ }), file_id: z.string() });
const sharesSchema = z.object({ file: z.object({ shares: z.record(z.string(), z.unknown()).default({}) }) });

export function fileCalls(api: WebApi, host: ChannelHost): FileCalls {
  /** The id is noted before the one step that shows in the chat, so that a repeat can ask what became of that step. */
  async function sendOnce(route: Route, file: OutboundFile): Promise<SendOutcome> {
    const note = `file:${file.id}`;
    const earlierId = await host.recall(note);
    if (earlierId && (await isShared(api, earlierId))) return { kind: 'sent', messageId: earlierId };

    const size = { filename: file.name, length: file.bytes.length };
    const slot = await api.attempt('files.getUploadURLExternal', size, slotSchema);
    if (slot.kind !== 'ok') return unposted(slot);
    const { upload_url, file_id: id } = slot.result;
    const failure = await upload(new URL(upload_url), file.bytes);
    if (failure) return unposted(failure);

    await host.remember(note, id, NOTE_LIFETIME_MS);
    const thread_ts = threadOf(route, file);
    const place = { channel_id: route.conversationId, ...(thread_ts && { thread_ts }) };
    const shared = await api.attempt('files.completeUploadExternal', { files: [{ id }], ...place }, z.unknown());
    // Slack posts the message later, and does not tell its id.
    return shared.kind === 'ok' ? { kind: 'sent', messageId: id } : shared;
  }

  return {
    // Only the note can throw, which comes before anything is shown.
    sendFile: (route, file) =>
      sendOnce(route, file).catch((error: unknown) => ({ kind: 'retry', reason: describeError(error) })),

    async download({ reference = '', mimeType }, signal) {
      const url = URL.parse(reference);
      if (!url || (url.origin !== api.origin && !SLACK_ORIGIN.test(url.origin))) {
        throw new Error("The file is not on one of Slack's hosts, so the bot's token cannot be sent for it.");
      }
      const loginPage = new AbortController();
      const file = await openStream(url, AbortSignal.any([signal, loginPage.signal]), api.authorization);
      if (!file.contentType.startsWith('text/html') || mimeType === 'text/html') return file.bytes;
      loginPage.abort();
      throw new Error('Slack answered with its login page in place of the file. The app needs the scope files:read.');
    },
  };
}

async function isShared(api: WebApi, file: string): Promise<boolean> {
  const answer = await api.attempt('files.info', { file }, sharesSchema);
  return answer.kind === 'ok' && Object.keys(answer.result.file.shares).length > 0;
}

async function upload({ origin, pathname, search }: URL, body: Uint8Array): Promise<FailedSend | undefined> {
  const http = new HttpClient(origin);
  const headers = { 'content-type': 'application/octet-stream' };
  const exchange = await http.request({ method: 'POST', path: pathname + search, headers, body }, UPLOAD_LIMITS);
  void http.close();
  return exchange.kind === 'answered' && exchange.status === 200 ? undefined : failedSend(exchange, 'from the upload');
}
