import { mergeLayers } from '@turnlane/contracts';
import { Cluster, eventually, SERVICES, startTestPostgres } from '@turnlane/testing';
import { startCollector } from './collector.mjs';
import { PLATFORMS, telegramOf } from './platforms.mjs';
import { webhooksTo } from './webhooks.mjs';

const RUNNER = 'agent-runner';

function layoutOf({ runners }, split) {
  const others = runners ? SERVICES.filter((service) => service !== RUNNER) : SERVICES;
  const replicas = split ? others.map((service) => [service]) : [others];
  if (!runners) return { replicas };
  return {
    replicas: [...replicas, ...Array.from({ length: runners.count }, () => [RUNNER])],
    variablesOf: (index) => (index < replicas.length ? {} : { TURNLANE_CONCURRENCY: runners.concurrency }),
  };
}

/** Starts the product, its stores and the fakes that a trial needs. `keep` gets each, for the caller to stop. */
async function setStage(keep, trial, { split, profile }) {
  const platforms = {};
  for (const { platform } of trial.loads) {
    if (!(platform in PLATFORMS)) continue;
    platforms[platform] = await PLATFORMS[platform]();
    keep(platforms[platform].fake);
  }
  const collector = trial.isTraced ? keep(await startCollector()) : undefined;
  const cluster = keep(
    await Cluster.start({
      ...layoutOf(trial, split),
      postgres: await startTestPostgres({ skipFsync: false }),
      config: mergeLayers({}, ...Object.values(platforms).map(({ channels }) => ({ channels })), trial.config),
      variables: {
        OTEL_EXPORTER_OTLP_ENDPOINT: collector?.url,
        NODE_OPTIONS: profile && `--cpu-prof --cpu-prof-dir=${JSON.stringify(profile)}`,
      },
    }),
  );
  // Node writes a profile only on a clean exit.
  if (profile) keep({ stop: () => cluster.killAll('SIGTERM') });
  for (const [name, { isListening }] of Object.entries(platforms))
    if (isListening) await eventually(`a connection to ${name}`, isListening);

  return {
    model: cluster.model,
    platforms: { ...platforms, telegram: telegramOf(cluster.telegram) },
    post: keep(webhooksTo(cluster.running('ingress')[0].url)).post,
    drained: () => cluster.drained(),
    collector,
  };
}

export const TURNLANE = { name: 'Turnlane', setStage };
