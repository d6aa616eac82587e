import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mergeLayers } from '@turnlane/contracts';
import { reservePort } from '@turnlane/testing';
import { makeHome, startPeer } from './peer-process.mjs';

const OFF = { enabled: false };

/** With these, it has nobody to talk to but the fakes. */
const OFFLINE = {
  config: {
    discovery: { mdns: { mode: 'off' } },
    models: { mode: 'replace', catalogRefresh: OFF },
    plugins: { allow: ['telegram'] },
    telemetry: OFF,
    update: { auto: OFF, checkOnStart: false },
  },
  variables: { DO_NOT_TRACK: '1', OPENCLAW_DISABLE_BONJOUR: '1', OPENCLAW_NO_AUTO_UPDATE: '1' },
};

/** Spares it all the work that Turnlane does not do in the same scenarios. */
const LEAN = {
  agents: {
    defaults: {
      compaction: { ...OFF, memoryFlush: OFF },
      contextInjection: 'never',
      heartbeat: { every: '0m' },
      maxConcurrent: 100,
      skills: [],
      skipBootstrap: true,
      startupContext: OFF,
      typingMode: 'never',
      utilityModel: '',
    },
  },
  browser: OFF,
  channels: { telegram: { dmHistoryLimit: 0, streaming: { mode: 'off' } } },
  commands: { native: false, nativeSkills: false },
  cron: OFF,
  diagnostics: OFF,
  gateway: { controlUi: OFF },
  logging: { audit: OFF, consoleLevel: 'error', level: 'error' },
  messages: { inbound: { debounceMs: 0 }, queue: { debounceMsByChannel: { telegram: 0 }, mode: 'collect' } },
  plugins: { slots: { memory: 'none' } },
  session: { maintenance: { mode: 'warn' } },
  skills: { load: { watch: false }, workshop: { autonomous: { mode: 'off' } } },
  tools: { deny: ['*'], profile: 'minimal' },
};

function wiringTo({ telegram, provider, webhook }, home, port) {
  const { api, baseUrl, apiKey } = provider;
  return {
    agents: { defaults: { model: { primary: 'fake/main' }, workspace: join(home, 'workspace') } },
    channels: {
      telegram: {
        apiRoot: telegram.url,
        botToken: telegram.token,
        dmPolicy: 'open',
        allowFrom: ['*'],
        webhookUrl: webhook.href,
        webhookHost: webhook.hostname,
        webhookPort: Number(webhook.port),
        webhookPath: webhook.pathname,
        webhookSecret: telegram.webhookSecret,
      },
    },
    gateway: { mode: 'local', bind: 'loopback', port, auth: { mode: 'token', token: crypto.randomUUID() } },
    logging: { file: join(home, 'openclaw.log') },
    models: {
      providers: { fake: { api, baseUrl, apiKey, models: [{ id: 'main', name: 'main', contextWindow: 200_000 }] } },
    },
    session: { dmScope: 'per-channel-peer' },
  };
}

export async function startOpenClaw(keep, { signal, ...fakes }) {
  const home = await makeHome(keep);
  const port = await reservePort();
  const configFile = join(home, 'openclaw.json');
  await writeFile(configFile, JSON.stringify(mergeLayers(OFFLINE.config, LEAN, wiringTo(fakes, home, port))));
  await startPeer(keep, {
    args: [join(import.meta.dirname, 'node_modules/openclaw/openclaw.mjs'), 'gateway'],
    home,
    variables: {
      ...OFFLINE.variables,
      OPENCLAW_CONFIG_PATH: configFile,
      OPENCLAW_STATE_DIR: join(home, 'state'),
      OPENCLAW_EXEC_SHELL_SNAPSHOT: '0',
      OPENCLAW_NO_RESPAWN: '1',
    },
    urls: [fakes.webhook, `http://127.0.0.1:${port}/readyz`],
    signal,
  });
}
