import type { AccountSettings, Config, GroupSettings, InboundMessage } from '@turnlane/contracts';

type Sender = Pick<InboundMessage, 'channel' | 'senderId' | 'senderAltId'>;

/** What is known of a sender apart from the account's own lists. */
export interface Standing {
  readonly isOwner: boolean;
  /** By pairing or by `/allowlist add`, for this kind of chat on this account. */
  readonly hasGrant: boolean;
}

export type Access =
  /** `byName` is false for a sender who came in through a wildcard or an open policy. */
  | { readonly kind: 'admit'; readonly byName: boolean }
  | { readonly kind: 'pair' }
  | { readonly kind: 'refuse'; readonly setting: string };

export function qualifiedId({ channel, senderId }: Sender): string {
  return `${channel}:${senderId}`;
}

/** Entries are platform ids, bare or as `<channel>:<id>`. A name never matches, since anyone can take one. */
export function isListed(entries: readonly string[] | undefined, sender: Sender): boolean {
  return idsOf(sender).some((id) => entries?.includes(id) || entries?.includes(`${sender.channel}:${id}`));
}

export function isListedOwner({ commands }: Config, sender: Sender): boolean {
  return idsOf(sender).some((id) => commands.ownerAllowFrom.includes(`${sender.channel}:${id}`));
}

export function idsOf({ senderId, senderAltId }: Sender): string[] {
  return senderAltId === undefined ? [senderId] : [senderId, senderAltId];
}

export function decideAccess(message: InboundMessage, account: AccountSettings, standing: Standing): Access {
  if (message.senderIsBot && !account.allowBots) return { kind: 'refuse', setting: 'allowBots' };
  return message.chatType === 'direct'
    ? decideDirect(message, account, standing)
    : decideGroup(message, account, standing);
}

function decideDirect(
  sender: Sender,
  { dmPolicy, allowFrom }: AccountSettings,
  { isOwner, hasGrant }: Standing,
): Access {
  if (dmPolicy === 'disabled') return { kind: 'refuse', setting: 'dmPolicy' };
  const byName = isOwner || hasGrant || isListed(allowFrom, sender);
  if (byName || allowFrom.includes('*')) return { kind: 'admit', byName };
  return dmPolicy === 'pairing' ? { kind: 'pair' } : { kind: 'refuse', setting: 'allowFrom' };
}

function decideGroup(message: InboundMessage, account: AccountSettings, { isOwner, hasGrant }: Standing): Access {
  if (account.groupPolicy === 'disabled') return { kind: 'refuse', setting: 'groupPolicy' };
  const entries = groupEntries(message, account);
  if (entries.find(({ enabled }) => enabled !== undefined)?.enabled === false)
    return { kind: 'refuse', setting: 'groups' };
  const senders = entries.find(({ users }) => users)?.users ?? account.groupAllowFrom;
  const isNamed = hasGrant || isListed(senders, message);

  if (account.groupPolicy === 'allowlist') {
    if (entries.length === 0) return { kind: 'refuse', setting: 'groups' };
    if (senders && !isNamed && !senders.includes('*')) return { kind: 'refuse', setting: 'groupAllowFrom' };
  }
  return { kind: 'admit', byName: isOwner || isNamed || isListed(account.allowFrom, message) };
}

/** The entries of `groups` that cover a conversation, the most specific first. */
export function groupEntries(message: InboundMessage, { groups }: AccountSettings): GroupSettings[] {
  const { conversationId, formerConversationId, parentConversationId, guildId, threadId } = message;
  return entriesFor(groups, [conversationId, formerConversationId, parentConversationId, guildId]).flatMap((group) => {
    const { channels = {}, topics = {} } = group;
    const listed = entriesFor(channels, [conversationId, parentConversationId]);
    const isLeftOut = listed.length === 0 && Object.keys(channels).length > 0;
    return [...entriesFor(topics, [threadId]), ...(isLeftOut ? [{ enabled: false }] : listed), group];
  });
}

function entriesFor(entries: Record<string, GroupSettings>, ids: (string | undefined)[]): GroupSettings[] {
  return [...ids, '*'].flatMap((id) => (id !== undefined && Object.hasOwn(entries, id) ? [entries[id]!] : []));
}
