import { ECHO_MODEL, isRecord, mergeLayers, valueAt } from '@turnlane/contracts';

/** The variables that stand for a key, so that a first bot needs no file. */
const SHORTCUTS = {
  ANTHROPIC_API_KEY: 'models.providers.anthropic.apiKey',
  OPENAI_API_KEY: 'models.providers.openai.apiKey',
  OPENAI_BASE_URL: 'models.providers.openai.baseUrl',
  TELEGRAM_BOT_TOKEN: 'channels.telegram.botToken',
  TURNLANE_TOKEN: 'gateway.auth.token',
};

/** These apply only to a section that is there already, so that by themselves they switch nothing on. */
const SUPPLEMENTS = {
  ANTHROPIC_BASE_URL: { section: 'models.providers.anthropic', key: 'baseUrl' },
  TELEGRAM_API_ROOT: { section: 'channels.telegram', key: 'apiRoot' },
  DISCORD_BOT_TOKEN: { section: 'channels.discord', key: 'token' },
  SLACK_BOT_TOKEN: { section: 'channels.slack', key: 'botToken' },
  SLACK_APP_TOKEN: { section: 'channels.slack', key: 'appToken' },
};

/** Lays the shortcuts beneath `document`, so that a value in the file wins. */
export function withEnvShortcuts(document: unknown, env: NodeJS.ProcessEnv): unknown {
  let result = document;
  for (const [variable, path] of Object.entries(SHORTCUTS)) result = withFallback(result, path, env[variable]);
  for (const [variable, { section, key }] of Object.entries(SUPPLEMENTS)) {
    if (valueAt(result, ...section.split('.'))) result = withFallback(result, `${section}.${key}`, env[variable]);
  }
  const model = env.TURNLANE_MODEL?.trim();
  const ref = model && qualifyModel(model, valueAt(result, 'models', 'providers'));
  return withFallback(result, 'agents.defaults.model.primary', ref);
}

function withFallback(document: unknown, path: string, value: string | undefined): unknown {
  if (!value?.trim()) return document;
  const layer = path.split('.').reduceRight<unknown>((inner, key) => ({ [key]: inner }), value.trim());
  return mergeLayers(layer, document);
}

/** Puts the only provider's name before a model that lacks one. */
function qualifyModel(model: string, providers: unknown): string {
  const [only, ...others] = isRecord(providers) ? Object.keys(providers) : [];
  if (!only || others.length > 0 || model.startsWith(`${only}/`) || model === ECHO_MODEL.ref) return model;
  // Compatible servers have ids such as `meta-llama/x`. Elsewhere a slash follows a provider whose key was forgotten.
  return model.includes('/') && !valueAt(providers, only, 'baseUrl') ? model : `${only}/${model}`;
}
