import type { ChannelAdapter, SendOutcome } from './channel.js';

export type AdapterMethodName = Exclude<keyof ChannelAdapter, 'webhook' | 'application'>;
export type AdapterMethod = (...args: unknown[]) => Promise<unknown>;

/** These resolve to a `SendOutcome`, and never throw. */
type OutcomeKind =
  /** An outbound action: it changes what the chat shows. */
  | 'action'
  /** It finds out what became of an earlier action. */
  | 'action-lookup';

type OtherKind =
  /** A short-lived sign in the chat, whose loss does no harm. */
  | 'cue'
  | 'health-check'
  /** It receives messages for as long as the account is connected. */
  | 'listener'
  /** It takes as long as the file does. */
  | 'download'
  /** It prepares or releases what any replica may. */
  | 'lifecycle';

export type AdapterMethodKind = OutcomeKind | OtherKind;

type KindOf<Method> = Method extends (...args: never) => Promise<SendOutcome> ? OutcomeKind : OtherKind;

/** A method that is added to `ChannelAdapter` does not compile until it has a kind here. Wrappers go by the kind. */
const METHOD_KINDS: { readonly [Name in AdapterMethodName]: KindOf<NonNullable<ChannelAdapter[Name]>> } = {
  send: 'action',
  sendFile: 'action',
  edit: 'action',
  delete: 'action',
  settle: 'action-lookup',
  typing: 'cue',
  probe: 'health-check',
  listen: 'listener',
  download: 'download',
  register: 'lifecycle',
  close: 'lifecycle',
};

/** Replaces each method that the adapter has with what `wrap` makes of it. One that it lacks stays absent. */
export function wrapAdapterMethods(
  adapter: Partial<Record<AdapterMethodName, (...args: never) => Promise<unknown>>>,
  wrap: (method: AdapterMethod, kind: AdapterMethodKind, name: AdapterMethodName) => AdapterMethod,
): Pick<ChannelAdapter, AdapterMethodName> {
  const wrapped = (Object.keys(METHOD_KINDS) as AdapterMethodName[]).flatMap((name) => {
    const method = adapter[name] as AdapterMethod | undefined;
    return method ? [[name, wrap(method.bind(adapter), METHOD_KINDS[name], name)] as const] : [];
  });
  return Object.fromEntries(wrapped) as unknown as Pick<ChannelAdapter, AdapterMethodName>;
}
