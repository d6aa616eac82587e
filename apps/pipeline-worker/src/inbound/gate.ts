import { Injectable } from '@nestjs/common';
import { conversationKey, type InboundMessage, OUTBOUND, routeOf } from '@turnlane/contracts';
import { LaneClient, type Source } from '@turnlane/lanes';
import {
  type Access,
  decideAccess,
  isListedOwner,
  MAX_PENDING_PAIRINGS,
  newPairingCode,
  PAIRING_LIFETIME_MS,
  pairingInvitation,
} from '@turnlane/rules';
import { type Account, DecisionLog, LiveSettings, subjectOf } from '@turnlane/runtime';
import { type Grant, Store } from '@turnlane/store';
import type { Admitted } from './admitted.js';

const PAIRING_DETAILS = {
  offered: 'A code was sent.',
  'already-asked': 'The sender has had a code within the hour.',
  'too-many': `${MAX_PENDING_PAIRINGS} requests are pending already.`,
};

/** Lets a message in, or turns it away with a reason. */
@Injectable()
export class Gate {
  constructor(
    private readonly settings: LiveSettings,
    private readonly store: Store,
    private readonly client: LaneClient,
    private readonly decisions: DecisionLog,
  ) {}

  /** Resolves to undefined if the sender is not admitted. Nothing more may happen to the message then. */
  async admit(
    receiptId: string,
    message: InboundMessage,
    account: Account,
    lane: Source,
  ): Promise<Pick<Admitted, 'isOwner' | 'isNamed'> | undefined> {
    if (account.channel.capabilities.operatorsOnly) return { isOwner: true, isNamed: true };
    const isOwner = isListedOwner(this.settings.current.config, message);
    const access = await this.#accessOf(message, account, isOwner);
    if (access.kind === 'admit') return { isOwner, isNamed: access.byName };

    const subject = subjectOf(receiptId, message);
    if (access.kind === 'refuse')
      await this.decisions.record(subject, 'not_allowed', `channels.${message.channel}.${access.setting}`);
    else await this.decisions.record(subject, 'pairing_required', await this.#offerPairing(receiptId, message, lane));
    return undefined;
  }

  /** Asks Postgres only about a sender whom the configuration alone would not admit. */
  async #accessOf(message: InboundMessage, { settings }: Account, isOwner: boolean): Promise<Access> {
    const configured = decideAccess(message, settings, { isOwner, hasGrant: false });
    if (configured.kind === 'admit') return configured;
    return decideAccess(message, settings, { isOwner, hasGrant: await this.store.hasGrant(grantFor(message)) });
  }

  async #offerPairing(receiptId: string, message: InboundMessage, lane: Source): Promise<string> {
    const { channel, accountId, senderId, senderName = null } = message;
    const expiresAt = new Date(Date.now() + PAIRING_LIFETIME_MS);
    const request = { channel, accountId, senderId, senderName, receiptId, expiresAt, code: newPairingCode() };
    const offer = await this.store.pairings.offer(request, MAX_PENDING_PAIRINGS);
    if (offer.kind === 'offered') {
      const payload = { kind: 'reply', route: routeOf(message), text: pairingInvitation(channel, offer.code) } as const;
      await this.client.append(OUTBOUND, conversationKey(message), { id: receiptId, payload }, lane);
    }
    return PAIRING_DETAILS[offer.kind];
  }
}

/** The stored grant that would admit this message's sender by name. */
export function grantFor({ channel, accountId, senderId, chatType }: InboundMessage): Grant {
  return { channel, accountId, senderId, scope: chatType === 'direct' ? 'dm' : 'group' };
}
