import type { Client, McpSubscription, Tool as RemoteTool } from '@modelcontextprotocol/client';

const LOOK_AGAIN_AFTER_MS = 5000;

/**
 * Keeps a server's tools current. From revision 2026-07-28 a server has no session whose loss would make us list them
 * again. It tells of changes only on a subscription, which the client library does not renew, or not at all.
 */
export class ToolWatch {
  #isSubscribed = false;
  #isLooking = false;
  #lookedAt = -Infinity;

  constructor(
    private readonly client: Client,
    private readonly onTools: (tools: readonly RemoteTool[]) => void,
  ) {
    if (client.autoOpenedSubscription) this.#follow(client.autoOpenedSubscription);
  }

  /** Lists the tools again, if a change may have gone unheard. */
  async catchUp(): Promise<void> {
    const { client } = this;
    if (client.getProtocolEra() !== 'modern' || this.#isSubscribed || this.#isLooking) return;
    if (performance.now() - this.#lookedAt < LOOK_AGAIN_AFTER_MS) return;
    this.#isLooking = true;
    const announces = client.getServerCapabilities()?.tools?.listChanged;
    // A server may be out of subscriptions, and its tools can still be listed.
    const subscription = announces && (await client.listen({ toolsListChanged: true }).catch(() => undefined));
    try {
      // A server that announces nothing says how long its list may be kept.
      this.onTools((await client.listTools(undefined, { cacheMode: announces ? 'refresh' : 'use' })).tools);
      if (subscription) this.#follow(subscription);
    } catch (error) {
      if (subscription) await subscription.close();
      throw error;
    } finally {
      [this.#isLooking, this.#lookedAt] = [false, performance.now()];
    }
  }

  #follow(subscription: McpSubscription): void {
    this.#isSubscribed = true;
    void subscription.closed.then(() => (this.#isSubscribed = false));
  }
}
