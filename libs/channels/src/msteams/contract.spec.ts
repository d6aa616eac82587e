import { FakeTeams, MemoryHost } from '@turnlane/testing';
import { describeChannelContract } from '@turnlane/testing/channel-contract';
import { msteams as channel } from './channel.js';

const CHAT = 'a:1chat';

describeChannelContract({
  channel,

  async webhook() {
    const teams = await FakeTeams.start();
    const adapter = await channel.connect(teams.account, new MemoryHost());
    const posted = (text, more) => teams.webhook(teams.message('personal', CHAT, text, more));
    await adapter.webhook.parse(await posted('hello'));
    return {
      adapter,
      route: { channel: 'msteams', accountId: 'default', chatType: 'direct', conversationId: CHAT },
      secrets: [teams.identity.appPassword],
      userMessage: posted,
      userFile: (bytes) => posted('', teams.pastedImage(bytes)),
      ownMessage: (text) => posted(text, { from: teams.bot }),
      unknownEvent: () => posted('', { type: 'novelty' }),
      signed: (body) => teams.webhook(body),
      forged: ({ body }) => teams.webhook(body, {}, 'unpublished'),
      stale: ({ body }) => teams.webhook(body, { nbf: Date.now() / 1000 - 86_400, exp: Date.now() / 1000 - 82_800 }),
      sentTexts: () => teams.texts(CHAT),
      sentFiles: () => teams.files,
      rateLimit: (seconds) => teams.failNextSend(429, 'Too many requests', { 'retry-after': String(seconds) }),
      failNextSend: (status, description) => teams.failNextSend(status, description),
      loseNextAnswer: () => teams.loseNextAnswer(),
      goOffline: () => teams.stop(),
      stop: () => teams.stop(),
    };
  },
});
