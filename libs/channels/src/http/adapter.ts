import { type AccountOf, applicationReplyOf, type ChannelAdapter, type ChannelHost } from '@turnlane/contracts';
import { publish } from '../publish.js';
import { Callback } from './callback.js';
import { ownConversationId } from './ids.js';
import { messageReceiver } from './messages.js';

export function connectApplication(settings: AccountOf<'http'>, host: ChannelHost): ChannelAdapter {
  const { accountId, apiKey = '', callbackUrl, callbackSecret = '' } = settings;
  const callback = callbackUrl === undefined ? undefined : new Callback(callbackUrl, callbackSecret);
  return {
    application: messageReceiver(accountId, apiKey),
    send(route, part) {
      const conversationId = ownConversationId(route);
      if (callback) return callback.post(applicationReplyOf(conversationId, part));
      return publish(host, { ...route, conversationId, threadId: undefined }, part);
    },
    close: async () => callback?.close(),
  };
}
