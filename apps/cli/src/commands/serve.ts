import { flushCompileCache } from 'node:module';
import type { Type } from '@nestjs/common';
import type { ServeOptions, Serving } from '@turnlane/runtime';
import { Argument, type Command } from 'commander';
import { reportStart } from '../supervisor.js';

/** In the pipeline's order. A process loads only the ones that it runs. */
const SERVICES: Readonly<Record<string, () => Promise<Type>>> = {
  ingress: async () => (await import('@turnlane/ingress')).IngressModule,
  'pipeline-worker': async () => (await import('@turnlane/pipeline-worker')).PipelineWorkerModule,
  'agent-runner': async () => (await import('@turnlane/agent-runner')).AgentRunnerModule,
  dispatcher: async () => (await import('@turnlane/dispatcher')).DispatcherModule,
};

export const SERVICE_NAMES = Object.keys(SERVICES);

/** Within Kubernetes' default grace period. Only a store that is down makes a stop take this long. */
const STOP_LIMIT_MS = 28_000;

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('run services in this process, on the stores at REDIS_URL and DATABASE_URL')
    .addArgument(new Argument('<service...>', 'one or more').choices(SERVICE_NAMES))
    .action(runServices);
}

/** Runs the named services in this process, and resolves once they take traffic. */
export async function startServices(
  asked: readonly string[],
  options: Pick<ServeOptions, 'env' | 'embedding'>,
): Promise<Serving> {
  const names = SERVICE_NAMES.filter((name) => asked.includes(name));
  const [{ serve }, ...services] = await Promise.all([
    import('@turnlane/runtime'),
    ...names.map((name) => SERVICES[name]!()),
  ]);
  const loadOperatorApi = async (): Promise<Type> => (await import('@turnlane/operator-api')).OperatorModule;

  return serve({ names, services, loadOperatorApi, ...options });
}

async function runServices(asked: string[]): Promise<void> {
  // A supervisor's death ends the channel to it, and must not leave this process behind.
  const stopAsked = new Promise((resolve) =>
    process.on('SIGTERM', resolve).on('SIGINT', resolve).on('disconnect', resolve),
  );
  const serving = await startServices(asked, { env: process.env });
  await reportStart({ kind: 'ready' });
  // Node would otherwise write the cache at exit, which a process that is killed never reaches.
  flushCompileCache();

  await stopAsked;
  setTimeout(() => process.exit(1), STOP_LIMIT_MS);
  await serving.stop();
  process.exit(0);
}
