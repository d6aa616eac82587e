import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Cluster, eventually, OPERATOR_TOKEN } from '@turnlane/testing';

const METRICS_TOKEN = 'metrics-token-for-tests';
const [ANSWERED, FAILED, HELD] = [70_010, 70_011, 70_012];

let cluster, front, workers;
beforeAll(async () => {
  cluster = await Cluster.start({
    replicas: [['ingress'], ['pipeline-worker', 'agent-runner', 'dispatcher']],
    variables: { TURNLANE_METRICS_TOKEN: METRICS_TOKEN },
  });
  [front, workers] = cluster.replicas;
});
afterAll(() => cluster.stop());

const get = (url, token) => fetch(url, { headers: token && { authorization: `Bearer ${token}` } });

/** Values by series, without the prefix of the product's own. */
async function scrape({ operatorUrl }) {
  const text = await (await get(`${operatorUrl}/metrics`, METRICS_TOKEN)).text();
  return Object.fromEntries(
    [...text.matchAll(/^(?:turnlane_)?(\w\S*) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
  );
}

it("opens to either token on the operator's port alone, and the scraper's token opens nothing else", async () => {
  const responses = await Promise.all([
    get(`${front.operatorUrl}/metrics`, METRICS_TOKEN),
    get(`${front.operatorUrl}/metrics`, OPERATOR_TOKEN),
    get(`${front.operatorUrl}/metrics`),
    get(`${front.operatorUrl}/api/dead-letters`, METRICS_TOKEN),
    get(`${front.url}/metrics`, OPERATOR_TOKEN),
  ]);
  expect(responses.map(({ status }) => status)).toEqual([200, 200, 401, 401, 404]);
});

it('counts stages, runs, tokens, cost, deliveries and decisions, and names no chat', async () => {
  const cost = { input: 2, output: 10, cacheRead: 1 };
  await cluster.configure({ models: { providers: { fake: { models: [{ id: 'main', cost }] } } } });
  cluster.model.answerNext([
    'Hello.',
    { usage: { input: 3_000_000, cached: 1_000_000, output: 100_000, reasoning: 0 } },
  ]);
  await cluster.ask(ANSWERED, 'hello');
  cluster.model.answerNext({ status: 400 });
  await cluster.ask(FAILED, 'hello');
  await cluster.drained();

  const metrics = await scrape(workers);
  expect(metrics).toMatchObject({
    'stage_duration_seconds_count{lane="inbound"}': 2,
    'stage_duration_seconds_count{lane="session"}': 2,
    'stage_duration_seconds_count{lane="outbound"}': 2,
    'runs_total{outcome="answered"}': 1,
    'runs_total{outcome="failed"}': 1,
    'model_tokens_total{model="fake/main",type="input"}': 2_000_000,
    'model_tokens_total{model="fake/main",type="cache_read"}': 1_000_000,
    'model_tokens_total{model="fake/main",type="output"}': 100_000,
    'model_cost_total{model="fake/main"}': 6,
    'deliveries_total{channel="telegram",outcome="sent"}': 2,
    'decisions_total{reason="run_failed"}': 1,
    dead_letters: 0,
    nodejs_eventloop_lag_p99_seconds: expect.any(Number),
  });
  expect(metrics.redis_memory_ratio).toBeGreaterThan(0);
  expect(Object.keys(metrics).join()).not.toMatch(/7001\d/);
});

it('shows the backlog of a service that has no replica', async () => {
  await workers.kill();
  for (const text of ['hello?', 'anyone there?']) await cluster.say(HELD, text);
  await eventually(
    'the entry to age',
    async () => (await scrape(front))['lane_oldest_entry_age_seconds{lane="inbound"}'] > 0.05,
  );
  expect(await scrape(front)).toMatchObject({
    'lane_backlog{lane="inbound"}': 1,
    'lane_entries{lane="inbound"}': 2,
    'lane_backlog{lane="session"}': 0,
    'lane_oldest_entry_age_seconds{lane="session"}': 0,
  });
});

it('reports no backlog, rather than none waiting, while Redis is away', async () => {
  await cluster.stores.redis.kill();
  const metrics = await scrape(front);
  expect(metrics).toMatchObject({ 'store_up{store="redis"}': 0, 'store_up{store="postgres"}': 1 });
  expect(Object.keys(metrics).join()).not.toContain('lane_backlog');
});
