import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Cluster, eventually, SHORT_LEASE_MS } from '@turnlane/testing';

let cluster;
beforeAll(async () => {
  cluster = await Cluster.start({
    leaseMs: SHORT_LEASE_MS,
    polls: true,
    replicas: [['ingress'], ['ingress'], ['pipeline-worker', 'agent-runner', 'dispatcher']],
  });
});
afterAll(() => cluster.stop());

it('shows each account as connected', () =>
  eventually('every account', async () =>
    (await (await cluster.operator('GET', 'channels')).json()).every(({ isConnected }) => isConnected),
  ));

describe('long polling with two ingresses', () => {
  it('has one poller at a time, and the other takes over when it is killed', async () => {
    const { telegram, replicas } = cluster;
    const [poller, standby] = replicas;
    await standby.kill('SIGTERM');
    await cluster.ask(10, 'one');
    const takeovers = telegram.calls('deleteWebhook').length;
    const earlierCalls = telegram.calls('getUpdates').length;

    await standby.start();
    await cluster.ask(10, 'two');
    await cluster.ask(10, 'three');
    expect(telegram.calls('deleteWebhook')).toHaveLength(takeovers);
    expect(
      telegram
        .calls('getUpdates')
        .slice(earlierCalls)
        .map(({ status }) => status),
    ).not.toContain(409);

    await poller.kill();
    await cluster.ask(10, 'four');
    await telegram.until(() => telegram.pendingUpdates.length === 0);
    await cluster.drained();
    expect(telegram.texts(10)).toEqual(['re: one', 're: two', 're: three', 're: four']);
  });
});
