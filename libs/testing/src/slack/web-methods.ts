import type { MessageMetadata } from '@slack/types';
import type * as Slack from '@slack/web-api';
import { z } from 'zod';
import { Refused } from '../socket-platform.js';
import { BOT, type SlackPost, type Workspace } from './workspace.js';

type Form = Record<string, string | undefined>;
type Method = (form: Form) => Slack.WebAPICallResult;

const MAX_TEXT_LENGTH = 4000;

const textSchema = z.object({ type: z.literal('text'), text: z.string().min(1) });
const sectionSchema = z.object({ type: z.literal('rich_text_section'), elements: z.array(textSchema) });
const blocksSchema = z.array(z.object({ type: z.literal('rich_text'), elements: z.array(sectionSchema) }));

export function slackError(error: string): Refused {
  return new Refused({ body: { ok: false, error } });
}

/** Stricter than Slack: what Slack would accept but then ping with, preview or mangle is refused. */
export function webMethods(workspace: Workspace, url: string): Record<string, Method | undefined> {
  const { posts, files } = workspace;

  function find({ channel, ts }: Form): SlackPost {
    const post = posts.find((post) => post.channel === channel && post.ts === ts);
    if (!post) throw slackError('message_not_found');
    return post;
  }

  function list(form: Form, thread: string | undefined): Slack.ConversationsHistoryResponse {
    const { channel, oldest = '', limit = '100', cursor = '0', include_all_metadata } = form;
    const end = Number(cursor) + Number(limit);
    const found = posts.filter((post) => post.channel === channel && post.thread_ts === thread && post.ts > oldest);
    const messages = (thread ? found : found.toReversed()).slice(Number(cursor), end).map(({ ts, metadata }) => ({
      ts,
      metadata: include_all_metadata === 'true' ? metadata : { event_type: metadata?.event_type },
    }));
    return { ok: true, messages, has_more: end < found.length, response_metadata: { next_cursor: String(end) } };
  }

  return {
    'auth.test': (): Slack.AuthTestResponse => ({ ok: true, user: BOT.name, user_id: BOT.userId, bot_id: BOT.botId }),
    'users.info': ({ user }): Slack.UsersInfoResponse => ({
      ok: true,
      user: { id: user, profile: { display_name: '', real_name: `Name of ${user}` } },
    }),

    'chat.postMessage'(form): Slack.ChatPostMessageResponse {
      const { channel = '', thread_ts } = form;
      if (!/^[CDG]/.test(channel)) throw slackError('channel_not_found');
      if (thread_ts && !/^\d+\.\d+$/.test(thread_ts)) throw slackError('invalid_thread_ts');
      if (form.unfurl_links !== 'false' || form.unfurl_media !== 'false') throw slackError('would_unfurl');
      const metadata = form.metadata ? (JSON.parse(form.metadata) as MessageMetadata) : undefined;
      const ts = workspace.nextTs();
      posts.push({ channel, ts, thread_ts, metadata, shown: show(form) });
      return { ok: true, channel, ts };
    },
    'chat.update'(form): Slack.ChatUpdateResponse {
      if (form.parse !== 'none') throw slackError('would_escape_links');
      find(form).shown = show(form);
      return { ok: true, ts: form.ts };
    },
    'chat.delete'(form): Slack.ChatDeleteResponse {
      posts.splice(posts.indexOf(find(form)), 1);
      return { ok: true, ts: form.ts };
    },
    'conversations.info'({ channel: id = '' }): Slack.ConversationsInfoResponse {
      // As for an app that may read group DMs, and no other kind of chat.
      if (!workspace.groupDms.has(id)) throw slackError('missing_scope');
      return { ok: true, channel: { id, is_mpim: true } };
    },
    'conversations.open'({ users = '' }): Slack.ConversationsOpenResponse {
      if (!users.startsWith('U')) throw slackError('user_not_found');
      return { ok: true, channel: { id: `D${users}` } };
    },
    'conversations.history': (form) => list(form, undefined),
    'conversations.replies': (form) => list(form, form.ts),

    'files.info'({ file: id = '' }): Slack.FilesInfoResponse {
      const channel = files.get(id)?.sharedIn?.channel;
      return { ok: true, file: { id, shares: channel ? { public: { [channel]: [{}] } } : {} } };
    },
    'files.getUploadURLExternal'({ filename, length }): Slack.FilesGetUploadURLExternalResponse {
      if (!filename || !Number(length)) throw slackError('invalid_arguments');
      const id = workspace.addFile({ name: filename });
      return { ok: true, file_id: id, upload_url: `${url}/upload/${id}` };
    },
    'files.completeUploadExternal'({ files: list = '', channel_id = '', thread_ts }) {
      const [{ id }] = JSON.parse(list) as [{ id: string }];
      const file = files.get(id);
      if (!file?.bytes || file.sharedIn) throw slackError('file_not_found');
      file.sharedIn = { channel: channel_id, thread_ts };
      return { ok: true };
    },
  };
}

function show({ text = '', blocks = '[]', link_names }: Form): string {
  if (!text) throw slackError('no_text');
  if (text.length > MAX_TEXT_LENGTH) throw slackError('msg_too_long');
  if (link_names || /<[!@]/.test(text)) throw slackError('would_ping');
  const sections = blocksSchema.parse(JSON.parse(blocks)).flatMap(({ elements }) => elements);
  if (sections.length > 0) return sections.flatMap(({ elements }) => elements.map(({ text }) => text)).join('');
  return text
    .replace(/\*([^*\n]+)\*/g, '$1')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}
