import { randomInt } from 'node:crypto';

export const PAIRING_LIFETIME_MS = 60 * 60_000;
export const MAX_PENDING_PAIRINGS = 3;

/** Without 0, O, 1 and I, which people misread. */
const ALPHABET = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';
const CODE_LENGTH = 8;

export function newPairingCode(): string {
  return Array.from({ length: CODE_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
}

export function pairingInvitation(channel: string, code: string): string {
  return [
    `I don't know you yet. Your pairing code is ${code}, and it is valid for an hour.`,
    `Ask my operator to run:\nturnlane pairing approve ${channel} ${code}`,
    'Then send your message again.',
  ].join('\n\n');
}
