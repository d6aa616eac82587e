// The programs that the optional checks need besides Redis and Postgres.
import { delimiter, join } from 'node:path';
import { ROOT } from './root.mjs';
import { createEnvironment, majorVersion, toolsPrefix } from './tools.mjs';

/** Sees to it that PATH has what `npm run check:deploy` needs. */
export async function provideDeployTools() {
  const prefix = join(toolsPrefix(), 'deploy');
  process.env.PATH = [join(prefix, 'bin'), process.env.PATH].join(delimiter);
  // conda-forge's Prometheus comes without it.
  if (!majorVersion('promtool')) throw new Error('Not on PATH: promtool. Run "apt install prometheus", and try again.');

  if (majorVersion(join(prefix, 'bin/kube-apiserver'))) return;
  await createEnvironment('Compose, Helm, Kubernetes and linters', join(ROOT, 'infra/checks/environment.yml'), prefix);
}

/** Sees to it that PATH has what `npm run check:scale` needs. */
export async function provideScaleTools() {
  const prefix = join(toolsPrefix(), 'scale');
  // Last, because Valkey brings a redis-server of its own. Debian keeps PgBouncer in /usr/sbin.
  process.env.PATH = [process.env.PATH, join(prefix, 'bin'), '/usr/sbin'].join(delimiter);
  if (!majorVersion('pgbouncer'))
    throw new Error('Not on PATH: pgbouncer. Run "apt install pgbouncer" or "brew install pgbouncer", and try again.');

  if (majorVersion(join(prefix, 'bin/valkey-server'))) return;
  await createEnvironment('Valkey, Jaeger and OpenSSL', join(ROOT, 'apps/cli/checks/environment.yml'), prefix);
}
