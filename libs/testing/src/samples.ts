import { type InboundMessage, mergeLayers, resolveSettings, type Settings } from '@turnlane/contracts';

/** A direct Telegram message from Ada, written on Monday 5 January 2026 at 16:26:34 UTC. */
export function sampleMessage(fields: Partial<InboundMessage> = {}): InboundMessage {
  return {
    channel: 'telegram',
    accountId: 'default',
    provider: 'telegram',
    surface: 'telegram',
    chatType: 'direct',
    conversationId: '101',
    messageId: '1',
    timestamp: Date.parse('2026-01-05T16:26:34Z'),
    from: '101',
    to: '101',
    senderId: '101',
    senderName: 'Ada',
    wasMentioned: false,
    text: 'hello',
    attachments: [],
    metadata: {},
    ...fields,
  };
}

/** `document` over a configuration with a Telegram bot and a model. */
export function sampleSettings(document: object = {}): Settings {
  const base = {
    models: { providers: { local: { baseUrl: 'http://127.0.0.1:1/v1' } } },
    agents: { defaults: { model: 'local/main' } },
    channels: { telegram: { botToken: '1:token' } },
  };
  // The real catalogue takes longer to load than most tests take to run.
  const catalog = new Map([
    ['openai', { api: 'openai-responses', baseUrl: 'http://127.0.0.1:1/v1', models: [] } as const],
  ]);
  return resolveSettings(mergeLayers(base, document), undefined, catalog);
}
