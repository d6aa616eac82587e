import { createHmac } from 'node:crypto';
import { secretsMatch } from '@turnlane/channels';

export const BOARD_PATH = '/queues';
const LIFETIME_SECONDS = 15 * 60;
const PASS = /(?:^|; )turnlane-queues=(\d+)\.([\w-]+)/;

/**
 * A `Set-Cookie` value. Bull Board is a page of its own, which cannot present the token, so the token is traded for a
 * pass that opens nothing else. It is signed, so that every replica honours it until it expires or the token changes.
 */
export function issuePass(token: string, nowMs: number): string {
  const expiresAtMs = nowMs + LIFETIME_SECONDS * 1000;
  const pass = `turnlane-queues=${expiresAtMs}.${sign(token, expiresAtMs)}`;
  return `${pass}; Max-Age=${LIFETIME_SECONDS}; Path=${BOARD_PATH}; HttpOnly; SameSite=Strict`;
}

export function holdsPass(cookies: string | undefined, token: string, nowMs: number): boolean {
  const [, expiresAtMs, signature] = PASS.exec(cookies ?? '') ?? [];
  return Number(expiresAtMs) > nowMs && secretsMatch(signature, sign(token, Number(expiresAtMs)));
}

function sign(token: string, expiresAtMs: number): string {
  return createHmac('sha256', token).update(`${BOARD_PATH} until ${expiresAtMs}`).digest('base64url');
}
