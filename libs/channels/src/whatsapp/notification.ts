import type { AccountOf, ChannelEvent } from '@turnlane/contracts';
import { malformed } from '../malformed.js';
import { describeGraphError } from './errors.js';
import { readMessage } from './message.js';
import { changeValueSchema, messageSchema, notificationSchema, statusSchema } from './notification-schema.js';
import type { Status } from './notification-schema.js';
import { toE164 } from './users.js';

type Account = Pick<AccountOf<'whatsapp'>, 'phoneNumberId' | 'messagePrefix'>;

/** Meta took in the part with this id, and gave it that message id. */
export interface Acceptance {
  readonly kind: 'accepted';
  readonly partId: string;
  readonly messageId: string;
}

type Reading = ChannelEvent | Acceptance;

/** Everything that one webhook says, which may be about many users and several of the app's numbers. */
export function readNotification(json: unknown, account: Account): Reading[] {
  const { data, error } = notificationSchema.safeParse(json);
  if (error) return [malformed('notification', error)];
  return data.entry
    .flatMap(({ changes }) => changes)
    .flatMap(({ field, value }) =>
      field === 'messages' ? readChange(value, account) : { kind: 'ignored', detail: `a change of "${field}"` },
    );
}

function readChange(value: unknown, { phoneNumberId, messagePrefix }: Account): Reading[] {
  const { data, error } = changeValueSchema.safeParse(value);
  if (error) return [malformed('value', error)];
  const { metadata, contacts, messages, statuses, errors } = data;

  const profiles = new Map(contacts.map(({ user_id, wa_id, profile }) => [user_id || wa_id, profile]));
  const context = { ownPhone: metadata.display_phone_number, profiles, messagePrefix };
  const readings: Reading[] = [
    ...messages.map((json) => {
      const message = messageSchema.safeParse(json);
      return message.success ? readMessage(message.data, context) : malformed('message', message.error);
    }),
    ...statuses.flatMap((json) => {
      const status = statusSchema.safeParse(json);
      return status.success ? readStatus(status.data) : malformed('status', status.error);
    }),
    ...errors.map((problem): Reading => ({ kind: 'ignored', detail: `Meta reports ${describeGraphError(problem)}` })),
  ];
  if (metadata.phone_number_id === phoneNumberId) return readings;
  return readings.flatMap((reading) => misdirected(reading, metadata.phone_number_id));
}

/** `delivered` and `read` say nothing that we act on, so they cost neither a record nor a write. */
function readStatus({ id, status, biz_opaque_callback_data: partId, errors = [], ...to }: Status): Reading[] {
  if (status !== 'sent' && status !== 'failed') return [];
  const accepted: Reading[] = partId ? [{ kind: 'accepted', partId, messageId: id }] : [];
  if (status === 'sent') return accepted;
  const conversationId = to.recipient_user_id ?? toE164(to.recipient_id) ?? '';
  const detail = errors.map(describeGraphError).join('; ') || 'Meta names no cause';
  return [...accepted, { kind: 'undelivered', conversationId, detail }];
}

/** An answer would come from the wrong number, under the wrong account's rules, so the message is only recorded. */
function misdirected(reading: Reading, phoneNumberId: string): Reading[] {
  if (reading.kind === 'accepted') return [];
  if (reading.kind !== 'message') return [reading];
  const { conversationId, messageId } = reading.message;
  const detail = `a message to the phoneNumberId ${phoneNumberId}, which needs an account and a webhook address of its own`;
  return [{ kind: 'ignored', detail, conversationId, messageId }];
}
