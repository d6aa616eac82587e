import type { Type } from '@nestjs/common';
import type { MicroserviceOptions } from '@nestjs/microservices';
import { TerminusModule } from '@nestjs/terminus';
import type { DeadLetter } from '@turnlane/contracts';
import { LaneServer, repeat } from '@turnlane/lanes';
import { ConfigWatcher } from '../config/config-watcher.js';
import { DecisionLog } from '../observability/decision-log.js';
import { HealthController } from './health.controller.js';
import { createHttpApp, listen } from './http-app.js';
import { Replicas } from './replicas.js';
import { RestartWatcher } from './restart-watcher.js';
import { closeRuntime, type Embedding, openRuntime } from '../runtime.js';
import { showSourcesInCrashes } from '../observability/source-stack.js';
import { startTelemetry } from '../observability/telemetry.js';

const REPORT_MS = 1000;

export interface ServeOptions {
  /** The services' names, in the pipeline's order. */
  readonly names: readonly string[];
  /** Their modules. */
  readonly services: readonly Type[];
  /** Served on `OPERATOR_PORT`, if that is set. */
  readonly loadOperatorApi: () => Promise<Type>;
  readonly env: NodeJS.ProcessEnv;
  readonly embedding?: Embedding;
}

export interface Serving {
  /** Takes no more work, finishes or hands on what is held, and closes everything. */
  stop(): Promise<void>;
}

/** Runs services in this process, and resolves once they take traffic. */
export async function serve({ names, services, loadOperatorApi, env, embedding }: ServeOptions): Promise<Serving> {
  const name = names.length === 1 ? names[0]! : 'turnlane';
  if (!embedding) showSourcesInCrashes();
  const telemetry = await startTelemetry(env, name);
  const runtime = await openRuntime(env, embedding);
  const { environment, lanes, signals, store, log } = runtime;

  const app = await createHttpApp(runtime, {
    imports: [TerminusModule.forRoot({ logger: false }), ...services],
    controllers: [HealthController, ConfigWatcher, RestartWatcher],
    // A webhook's signature is over its raw bytes.
    parsesBodies: false,
  });
  const setAside = async (letter: DeadLetter): Promise<void> => {
    await store.deadLetters.add({ ...letter, error: log.mask(letter.error) });
    await app.get(DecisionLog).record({ entryId: `${letter.key}@${letter.position}` }, 'set_aside', letter.error);
  };
  const laneServer = new LaneServer(lanes, { concurrency: environment.TURNLANE_CONCURRENCY, setAside });
  for (const strategy of [signals.server, laneServer]) {
    app.connectMicroservice<MicroserviceOptions>({ strategy });
  }

  const { HOST, PORT, OPERATOR_HOST, OPERATOR_PORT } = environment;
  const operatorApp =
    OPERATOR_PORT && (await createHttpApp(runtime, { imports: [await loadOperatorApi()], parsesBodies: true }));
  // Ports first: a process that cannot have them must not take a lane and then die with it.
  if (operatorApp) await listen(operatorApp, OPERATOR_HOST, OPERATOR_PORT, 'OPERATOR_');
  await listen(app, HOST, PORT, '');
  await app.startAllMicroservices();
  await app.get(RestartWatcher).watch(services.map((service) => service.name));

  const stopped = new AbortController();
  // A report that fails means an outage, which others tell of, and the next one makes up for it.
  const report = (): Promise<unknown> =>
    Promise.allSettled([app.get(Replicas).report(names), runtime.activity.share()]);
  await report();
  repeat(REPORT_MS, stopped.signal, report, () => {});
  log.info({ service: name, port: PORT }, 'Ready');

  return {
    async stop() {
      stopped.abort();
      await Promise.all([laneServer.close(), operatorApp && operatorApp.close()]);
      await app.close();
      await Promise.allSettled([closeRuntime(runtime), telemetry?.shutdown()]);
    },
  };
}
