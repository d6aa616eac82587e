import { Injectable } from '@nestjs/common';
import { type Child, conversationKey, parseDuration, UserError } from '@turnlane/contracts';
import { childName, describeChild, describeExpiry, namesChild, wordsOf } from '@turnlane/rules';
import { Children, FocusBindings, type Records } from '@turnlane/store';
import { type Call, type Effect, type Outcome, usageError } from '../call.js';

const HOUR_MS = 3_600_000;
const NOT_BOUND = 'This conversation is not bound to a session.';
const LIMITS = new Map([
  ['idle', 'idleMs'],
  ['max-age', 'maxAgeMs'],
]);

/** The commands that bind a conversation to a subagent or an ACP session. */
@Injectable()
export class FocusCommands {
  constructor(
    private readonly focusBindings: FocusBindings,
    private readonly children: Children,
  ) {}

  async focus(call: Call): Promise<Effect> {
    if (call.args === '') throw usageError(call);
    const child = await this.target(call, call.args);
    return async (records) => ({ reply: await bindHere(records, call, child) });
  }

  async unfocus({ message }: Call): Promise<Outcome> {
    const conversation = conversationKey(message);
    if (!(await this.focusBindings.find(conversation))) return NOT_BOUND;
    return async ({ focusBindings }) => {
      await focusBindings.unbind(conversation);
      return { reply: "Your messages here go to this conversation's own session again." };
    };
  }

  async session(call: Call): Promise<Outcome> {
    const [action, value, ...extra] = wordsOf(call.args.toLowerCase());
    if (action === 'unbind' && value === undefined) {
      if (!call.isOwner) throw new UserError('Only an owner may unbind a conversation.');
      return this.unfocus(call);
    }
    const binding = await this.focusBindings.find(conversationKey(call.message));
    const limit = action === undefined ? undefined : LIMITS.get(action);
    if ((action !== undefined && !limit) || extra.length > 0) throw usageError(call);
    if (!binding) return NOT_BOUND;
    if (!limit || value === undefined) return `Bound to ${binding.sessionKey}. ${describeExpiry(binding)}`;

    const ms = value === 'off' ? 0 : parseDuration(value);
    if (ms === undefined) throw new UserError('Write a duration such as 90m, 24h or 7d, or off.');
    return async ({ focusBindings }) => {
      await focusBindings.limit(binding.conversation, { [limit]: ms });
      return { reply: describeExpiry({ ...binding, [limit]: ms }) };
    };
  }

  async agents({ sessionKey, message }: Call): Promise<string> {
    const children = await this.children.of(sessionKey);
    const bindings = await this.focusBindings.to(children.map(({ key }) => key));
    const lines = children.map((child) => {
      const places = bindings
        .filter((binding) => binding.sessionKey === child.key)
        .map(({ conversation }) => (conversation === conversationKey(message) ? 'here' : `in ${conversation}`));
      return `${describeChild(child, Date.now())}, ${places.length > 0 ? `bound ${places.join(' and ')}` : 'not bound'}`;
    });
    return lines.join('\n') || 'This session has no subagents or ACP sessions.';
  }

  /** For owners, so it looks beyond the session: a thread can be bound to what its channel started. */
  async target({ sessionKey }: Call, name: string): Promise<Child> {
    const numbered = (await this.children.of(sessionKey)).filter((child) => namesChild(name, child));
    const named = numbered.length > 0 ? numbered : await this.children.named(name.replaceAll('\0', ''));
    const [child, ...others] = named.filter(isOpen);
    if (!child) throw new UserError('No open session has that key, id or label. See /agents.');
    if (others.length > 0)
      throw new UserError(`Several sessions match. Write ${[child, ...others].map(({ id }) => id).join(' or ')}.`);
    return child;
  }
}

/** Resolves to the sentence that says so. */
export async function bindHere(records: Records, { message, settings }: Call, child: Child): Promise<string> {
  await records.children.lockFamily(child.ancestors[0]!);
  if (!isOpen((await records.children.find(child.key))!)) throw new UserError(`${childName(child)} has just ended.`);
  const { idleHours, maxAgeHours } = settings.config.session.threadBindings;
  const limits = { idleMs: idleHours * HOUR_MS, maxAgeMs: maxAgeHours * HOUR_MS };
  await records.focusBindings.bind(conversationKey(message), child.key, limits);
  return `Your messages here now go to ${childName(child)}, until /unfocus. ${describeExpiry(limits)}`;
}

/** A subagent that has finished can still be asked about its work. */
function isOpen({ state }: Child): boolean {
  return state !== 'killed' && state !== 'closed';
}
