import { ConfigError, type Settings } from '@turnlane/contracts';
import type { Status } from '@turnlane/contracts/operator';
import { LiveSettings, Logger } from '@turnlane/runtime';
import { loadConfig, readEnvironment } from '@turnlane/runtime/config';
import { callOperator } from '../operator-client.js';
import { checkChannels } from './channels.js';
import { type Finding, findingFrom } from './finding.js';
import { checkModels } from './models.js';
import { checkPostgres, checkRedis } from './stores.js';

const STATUS_TIMEOUT_MS = 5000;

/** The findings are the output. This is here to mask the secrets in them. */
class SilentLogger extends Logger {
  override follow(settings: Settings): void {
    super.follow({ ...settings, config: { ...settings.config, logging: { level: 'silent' } } });
  }
}

/** Needs nothing to be running, and goes on past whatever is wrong. */
export async function examine(env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const environment = readEnvironment(env);
  const log = new SilentLogger();
  const { settings, findings: ofConfig } = await loadSettings(env, log);
  // Postgres comes before the rest, because it holds the changes that are laid over the file.
  const ofStores = await Promise.all([checkRedis(environment), checkPostgres(environment, settings)]);
  const ofRemotes = await Promise.all([
    checkServices(),
    ...(settings ? [checkModels(settings.current, settings.variables), checkChannels(settings.current, log)] : []),
  ]);
  return [ofConfig, ...ofStores, ...ofRemotes].flat().map((finding) => ({ ...finding, text: log.mask(finding.text) }));
}

async function loadSettings(
  env: NodeJS.ProcessEnv,
  log: Logger,
): Promise<{ settings?: LiveSettings; findings: Finding[] }> {
  const [subject, source] = ['configuration', env.TURNLANE_CONFIG || 'the environment'];
  try {
    const settings = new LiveSettings(await loadConfig(env), log);
    const { ignored, warnings } = settings.current.notices;
    const texts = [...warnings, ...(ignored.length > 0 ? [`These keys have no effect: ${ignored.join(', ')}.`] : [])];
    const mend = `Unless that is what you mean, change it in ${source}.`;
    const findings = texts.map((text): Finding => ({ level: 'warning', subject, text, mend }));
    return { settings, findings: [{ level: 'ok', subject, text: `Read from ${source}.` }, ...findings] };
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const mend = `Correct it in ${source}. Models and channels cannot be checked until then.`;
    return { findings: error.problems.map((text) => ({ level: 'problem', subject, text, mend })) };
  }
}

async function checkServices(): Promise<Finding[]> {
  try {
    const { services } = await callOperator<Status>('GET', ['status'], {
      signal: AbortSignal.timeout(STATUS_TIMEOUT_MS),
    });
    return services.map(({ name: subject, replicas: { length } }) =>
      length > 0
        ? { level: 'ok', subject, text: `${length} running.` }
        : { level: 'problem', subject, text: 'No replica runs.', mend: `Run \`turnlane serve ${subject}\`.` },
    );
  } catch (error) {
    const finding = findingFrom('warning', 'services', error);
    return [{ ...finding, mend: 'Start them with `turnlane up`, or check TURNLANE_URL and TURNLANE_TOKEN.' }];
  }
}
