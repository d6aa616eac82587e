import type { Config, InboundMessage, SessionOverrides } from '@turnlane/contracts';
import { isListed } from '../access/access.js';
import { isCovered } from './allowlist.js';

type Tools = Config['tools'];
type Exec = Tools['exec'];
export type Sender = Pick<InboundMessage, 'channel' | 'senderId' | 'senderAltId'>;
export type ElevatedLevel = NonNullable<SessionOverrides['elevated']>;

/** What `/exec` can set. */
export type ExecPolicy = Pick<Exec, 'host' | 'security' | 'ask'>;

export type ExecDecision =
  | { readonly kind: 'run' | 'ask'; readonly isSandboxed: boolean }
  /** `miss` is lifted for a command that an owner has allowed for good. */
  | { readonly kind: 'miss'; readonly isSandboxed: boolean }
  | { readonly kind: 'refuse'; readonly reason: string };

const SECURITIES: readonly Exec['security'][] = ['deny', 'allowlist', 'full'];

export function mayElevate({ elevated: { enabled, allowFrom } }: Tools, sender: Sender): boolean {
  const senders = allowFrom[sender.channel];
  return enabled && (senders?.includes('*') === true || isListed(senders, sender));
}

/** A level that is stored on a shared session, or is the default, counts only for a sender who could have set it. */
export function elevatedLevelOf(
  { elevated }: SessionOverrides,
  { elevatedDefault }: { readonly elevatedDefault: ElevatedLevel },
  tools: Tools,
  senders: readonly Sender[],
): ElevatedLevel {
  return senders.every((sender) => mayElevate(tools, sender)) ? (elevated ?? elevatedDefault) : 'off';
}

/** The session's choices, less any that is looser than the configuration, which may have changed since. */
export function execPolicyOf(exec: Exec, overrides: SessionOverrides): ExecPolicy {
  const { execHost: host = exec.host, execSecurity: security = exec.security, execAsk: ask = exec.ask } = overrides;
  const asksTooLittle = exec.ask === 'always' || (ask === 'on-miss' && refusesMisses(exec));
  return {
    host: isSandbox(exec.host, exec) && !isSandbox(host, exec) ? exec.host : host,
    security: SECURITIES.indexOf(security) > SECURITIES.indexOf(exec.security) ? exec.security : security,
    ask: asksTooLittle ? exec.ask : ask,
  };
}

export function decideExec(
  command: string,
  exec: Exec,
  overrides: SessionOverrides,
  elevated: ElevatedLevel,
): ExecDecision {
  const policy = execPolicyOf(exec, overrides);
  if (policy.security === 'deny') return { kind: 'refuse', reason: 'Shell commands are turned off.' };
  const isSandboxed = elevated === 'off' && isSandbox(policy.host, exec);
  if (isSandboxed && !exec.sandboxCommand)
    return { kind: 'refuse', reason: 'Commands must run in the sandbox, but tools.exec.sandboxCommand is not set.' };

  if (policy.security === 'allowlist' && !isCovered(command, exec.allowlist))
    return { kind: refusesMisses(policy) || refusesMisses(exec) ? 'miss' : 'ask', isSandboxed };
  const skipsApproval = elevated === 'full' && policy.security === 'full';
  return { kind: policy.ask === 'always' && !skipsApproval ? 'ask' : 'run', isSandboxed };
}

function refusesMisses({ security, ask }: ExecPolicy): boolean {
  return security === 'allowlist' && ask === 'off';
}

function isSandbox(host: Exec['host'], { sandboxCommand }: Exec): boolean {
  return host === 'auto' ? sandboxCommand !== undefined : host === 'sandbox';
}
