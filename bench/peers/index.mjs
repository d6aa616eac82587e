import { spawnSync } from 'node:child_process';
import { FakeModel, FakeTelegram, reservePort } from '@turnlane/testing';
import { step } from '../../launcher/child.mjs';
import { TELEGRAM_WEBHOOK_PATH, telegramOf } from '../platforms.mjs';
import { webhooksTo } from '../webhooks.mjs';
import { startChatSdk } from './chat-sdk.mjs';
import { startOpenClaw } from './openclaw.mjs';

/** Puts a peer between the same fakes as Turnlane. */
const stageFor =
  (start) =>
  async (keep, _trial, { signal }) => {
    const telegram = keep(await FakeTelegram.start());
    const model = keep(await FakeModel.start());
    const webhook = new URL(TELEGRAM_WEBHOOK_PATH, `http://127.0.0.1:${await reservePort()}`);
    await start(keep, { telegram, provider: model.provider(), webhook, signal });
    return { model, platforms: { telegram: telegramOf(telegram) }, post: keep(webhooksTo(webhook.origin)).post };
  };

export const PEERS = {
  'chat-sdk': { name: 'Chat SDK', setStage: stageFor(startChatSdk) },
  // It answers a few turns a second, so the usual load would take half an hour.
  openclaw: { name: 'OpenClaw', setStage: stageFor(startOpenClaw), smallerLoad: { chats: 10, warmUp: 1, turns: 2 } },
};

/** Does nothing if the pinned versions are there already. */
export async function installPeers() {
  const here = { cwd: import.meta.dirname };
  if (spawnSync('npm', ['ls'], here).status === 0) return;
  await step('Installing the peers', 'npm', ['install', '--ignore-scripts', '--no-package-lock', '--no-audit'], here);
}
