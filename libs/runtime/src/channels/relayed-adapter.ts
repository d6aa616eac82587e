import {
  type AcceptEvents,
  type AdapterMethod,
  type AdapterMethodName,
  type ChannelAdapter,
  type SendOutcome,
  wrapAdapterMethods,
} from '@turnlane/contracts';
import type { Relay } from '@turnlane/lanes';

const NOBODY_LISTENS = "No replica holds the account's connection now.";
const PROBE_LIMIT_MS = 10_000;

type Request = readonly [method: AdapterMethodName, ...args: unknown[]];

/** The adapter of a channel that `sendsThroughListener`: on any replica, its requests run on the one that listens. */
export function throughListener(adapter: ChannelAdapter, relay: Relay, accountKey: string): ChannelAdapter {
  async function forward(request: Request, ifUntaken: 'retry' | 'unknown'): Promise<SendOutcome> {
    const relayed = await relay.call<SendOutcome>(accountKey, request);
    if (relayed.kind === 'answered') return relayed.answer;
    return relayed.kind === 'lost'
      ? { kind: 'unknown', reason: relayed.reason }
      : { kind: ifUntaken, reason: NOBODY_LISTENS };
  }

  async function ask(request: Request): Promise<unknown> {
    const relayed = await relay.call(accountKey, request);
    if (relayed.kind === 'answered') return relayed.answer;
    throw new Error(relayed.kind === 'lost' ? relayed.reason : NOBODY_LISTENS);
  }

  // An abort signal cannot travel, so the listening replica sets the probe's time limit.
  const carryOut = ([name, ...args]: Request): Promise<unknown> =>
    (adapter[name] as AdapterMethod)(...(name === 'probe' ? [AbortSignal.timeout(PROBE_LIMIT_MS)] : args));

  async function listenAndServe(accept: AcceptEvents, signal: AbortSignal): Promise<void> {
    const ended = new AbortController();
    const serving = relay.serve(accountKey, AbortSignal.any([signal, ended.signal]), carryOut);
    try {
      await adapter.listen!(accept, signal);
    } finally {
      ended.abort();
      await serving;
    }
  }

  const methods = wrapAdapterMethods(adapter, (method, kind, name) => {
    switch (kind) {
      case 'action':
        return (...args) => forward([name, ...args], 'retry');
      case 'action-lookup':
        // Here `retry` would claim to know that the part was not posted.
        return (...args) => forward([name, ...args], 'unknown');
      case 'cue':
        return async (...args) => void (await relay.call(accountKey, [name, ...args]));
      case 'health-check':
        return () => ask([name]);
      case 'listener':
        return listenAndServe as AdapterMethod;
      case 'download':
      case 'lifecycle':
        return method;
    }
  });
  return { ...methods, webhook: adapter.webhook };
}
