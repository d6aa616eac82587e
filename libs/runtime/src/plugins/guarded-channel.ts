import {
  type AccountSettings,
  type Channel,
  type ChannelAdapter,
  describeError,
  type PluginChannel,
  type SendOutcome,
  UserError,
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

/** Holds a plugin's channel to what the services take for granted: that a send ends, and says how. */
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

function guardAdapter(pluginId: string, adapter: ChannelAdapter): ChannelAdapter {
  type Method<Args extends unknown[], Result> = (...args: Args) => Promise<Result>;
  const unlimited = <Args extends unknown[], Result>(method?: Method<Args, Result>): typeof method =>
    method && ((...args) => asPlugin(pluginId, () => method(...args)));
  const limited = <Args extends unknown[], Result>(method?: Method<Args, Result>): typeof method =>
    method && ((...args) => runPluginCode(pluginId, () => method(...args)));
  const attempt = <Args extends unknown[]>(method?: Method<Args, SendOutcome>): typeof method =>
    method &&
    ((...args) =>
      runPluginCode(pluginId, () => method(...args))
        .then((outcome) => checked("The plugin's outcome", outcomeSchema, outcome))
        .catch((error: unknown) => ({ kind: 'unknown', reason: describeError(error) })));

  return {
    webhook: adapter.webhook && {
      verify: (request) => runPluginCode(pluginId, () => adapter.webhook!.verify(request)),
      verifyStream: limited(adapter.webhook.verifyStream?.bind(adapter.webhook)),
      parse: (request) => runPluginCode(pluginId, () => adapter.webhook!.parse(request)),
      answer: adapter.webhook.answer?.bind(adapter.webhook),
      handshake: adapter.webhook.handshake?.bind(adapter.webhook),
    },
    listen: unlimited(adapter.listen?.bind(adapter)),
    download: unlimited(adapter.download?.bind(adapter)),
    register: limited(adapter.register?.bind(adapter)),
    typing: limited(adapter.typing?.bind(adapter)),
    probe: limited(adapter.probe?.bind(adapter)),
    close: limited(adapter.close?.bind(adapter)),
    send: attempt(adapter.send.bind(adapter))!,
    sendFile: attempt(adapter.sendFile?.bind(adapter)),
    settle: attempt(adapter.settle?.bind(adapter)),
    edit: attempt(adapter.edit?.bind(adapter)),
    delete: attempt(adapter.delete?.bind(adapter)),
  };
}
