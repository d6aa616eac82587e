import type { Config, InboundMessage } from '@turnlane/contracts';
import { isListed } from '../access/access.js';
import type { Command } from './command.js';
import { isEnabled } from './registry.js';

export type Role = 'owner' | 'authorised' | 'admitted';

export type Permission =
  | { readonly kind: 'allow' }
  /** Without a word, so that a stranger learns nothing and cannot make the bot talk. */
  | { readonly kind: 'ignore' }
  | { readonly kind: 'refuse'; readonly reason: 'command_unauthorized' | 'command_disabled'; readonly text: string };

/** Undefined if it hangs on a stored grant: `authorised` with one, `admitted` without. */
export function configuredRole(
  sender: Pick<InboundMessage, 'channel' | 'senderId'>,
  { isOwner, isNamed }: { readonly isOwner: boolean; readonly isNamed: boolean },
  { commands: { allowFrom } }: Config,
): Role | undefined {
  if (isOwner) return 'owner';
  if (!allowFrom) return isNamed ? 'authorised' : undefined;
  const senders = allowFrom[sender.channel] ?? allowFrom['*'];
  return senders?.includes('*') || isListed(senders, sender) ? 'authorised' : 'admitted';
}

export function decidePermission(
  command: Command,
  role: Role,
  { chatType }: Pick<InboundMessage, 'chatType'>,
  config: Config,
): Permission {
  const { name, who, flag } = command;
  const isOwnSession = chatType === 'direct' && config.session.dmScope !== 'main';
  if (role === 'admitted' && who !== 'anyone' && !(who === 'own-session' && isOwnSession)) return { kind: 'ignore' };
  if (who === 'owner' && role !== 'owner')
    return { kind: 'refuse', reason: 'command_unauthorized', text: `Only an owner may use /${name}.` };
  if (!isEnabled(command, config))
    return { kind: 'refuse', reason: 'command_disabled', text: `/${name} is off. Set commands.${flag} to true.` };
  return { kind: 'allow' };
}
