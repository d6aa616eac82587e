import { fromPluginEvent } from '@turnlane/channels';
import {
  type AcceptEvents,
  type AccountSettings,
  type Channel,
  type ChannelAdapter,
  describeError,
  type PluginChannel,
  type PluginMessage,
  type SendOutcome,
  UserError,
  type WebhookReceiver,
  wrapAdapterMethods,
} from '@turnlane/contracts';
import { z, type ZodType } from 'zod';
import { checked } from './declarations.js';
import { asPlugin, runPluginCode } from './plugin-code.js';

const outcomeSchema: ZodType<SendOutcome> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('sent'), messageId: z.string() }),
  z.object({ kind: z.literal('retry'), reason: z.string(), afterMs: z.number().optional() }),
  z.looseObject({ kind: z.literal('rejected'), reason: z.string() }),
  z.object({ kind: z.literal('unknown'), reason: z.string() }),
]);

/**
 * Holds a plugin's channel to what the services take for granted: that a send ends and says how, and that a
 * message has our text fields.
 */
export function guardChannel(pluginId: string, channel: PluginChannel): Channel<AccountSettings> {
  const { id, label, capabilities } = channel;
  return {
    id,
    label,
    capabilities,
    async connect(settings, host) {
      const adapter = await runPluginCode(pluginId, () => channel.connect(settings, host));
      if (!adapter?.send) throw new UserError('connect must return an adapter that has send.');
      if (capabilities.sendsThroughListener && !adapter.listen)
        throw new UserError('A channel that sendsThroughListener must have listen.');
      return guardAdapter(pluginId, adapter);
    },
  };
}

function guardAdapter(pluginId: string, adapter: ChannelAdapter<PluginMessage>): ChannelAdapter {
  const methods = wrapAdapterMethods(adapter, (method, kind) => {
    switch (kind) {
      case 'action':
      case 'action-lookup':
        return (...args) =>
          runPluginCode(pluginId, () => method(...args))
            .then((outcome) => checked("The plugin's outcome", outcomeSchema, outcome))
            .catch((error: unknown): SendOutcome => ({ kind: 'unknown', reason: describeError(error) }));
      case 'cue':
      case 'health-check':
      case 'lifecycle':
        return (...args) => runPluginCode(pluginId, () => method(...args));
      case 'listener':
        return (accept, signal) => asPlugin(pluginId, () => method(acceptFromPlugin(accept as AcceptEvents), signal));
      case 'download':
        return (...args) => asPlugin(pluginId, () => method(...args));
    }
  });
  return { ...methods, webhook: adapter.webhook && guardWebhook(pluginId, adapter.webhook) };
}

function acceptFromPlugin(accept: AcceptEvents): AcceptEvents<PluginMessage> {
  return async (events) => accept(events.map(fromPluginEvent));
}

/** The result's type names every member, so one that is added to `WebhookReceiver` cannot be forgotten here. */
function guardWebhook(
  pluginId: string,
  webhook: WebhookReceiver<PluginMessage>,
): { [Name in keyof Required<WebhookReceiver>]: WebhookReceiver[Name] } {
  return {
    verify: (request) => runPluginCode(pluginId, () => webhook.verify(request)),
    verifyStream: webhook.verifyStream && ((...args) => runPluginCode(pluginId, () => webhook.verifyStream!(...args))),
    parse: async (request) => (await runPluginCode(pluginId, () => webhook.parse(request))).map(fromPluginEvent),
    answer: webhook.answer?.bind(webhook),
    handshake: webhook.handshake?.bind(webhook),
  };
}
