import type { Config, Route, SessionState } from '@turnlane/contracts';

type Session = Pick<SessionState, 'key' | 'overrides' | 'sendDefault'>;

/** `/send`, else the default that an operator stored, else `session.sendPolicy`, in which any denying rule wins. */
export function sendPolicyOf(session: Session, route: Route, { session: { sendPolicy } }: Config): 'allow' | 'deny' {
  const chosen = session.overrides.sendPolicy ?? session.sendDefault;
  if (chosen || !sendPolicy) return chosen ?? 'allow';

  // OpenClaw's prefixes leave the agent out.
  const keys = [session.key, session.key.replace(/^agent:[^:]+:/, '')];
  const actions = sendPolicy.rules
    .filter(
      ({ match: { channel = route.channel, chatType = route.chatType, keyPrefix = '' } }) =>
        channel === route.channel && chatType === route.chatType && keys.some((key) => key.startsWith(keyPrefix)),
    )
    .map(({ action }) => action);
  if (actions.length === 0) return sendPolicy.default ?? 'allow';
  return actions.includes('deny') ? 'deny' : 'allow';
}
