import { isProxySet } from './proxy-rule.js';

/** Makes every `fetch` of this process obey the proxy variables, in libraries and plugins too. */
export async function proxyGlobalFetch(): Promise<void> {
  // Most commands never load undici, and would start more slowly for it.
  if (!isProxySet()) return;
  const [{ setGlobalDispatcher }, { routingDispatcher }] = await Promise.all([
    import('undici'),
    import('./dispatchers.js'),
  ]);
  setGlobalDispatcher(routingDispatcher()!);
}
