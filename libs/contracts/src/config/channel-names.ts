import { BUILT_IN_IDS, isBuiltInChannel } from './channels/built-in.js';
import { didYouMean } from './config-error.js';
import type { Config } from './parse-config.js';

/** A name that is far from any built-in one may be a plugin's channel, or one that only OpenClaw has. */
export function* checkChannelNames(config: Config): Generator<string> {
  const { bindings, channels, commands, messages, session, surfaces, tools } = config;
  const channelOf = (scopedId: string): string => scopedId.split(':', 1)[0]!;
  const namesByKey = {
    bindings: bindings.map(({ match }) => match.channel),
    'commands.allowFrom': Object.keys(commands.allowFrom ?? {}),
    'commands.ownerAllowFrom': commands.ownerAllowFrom.map(channelOf),
    'messages.inbound.byChannel': Object.keys(messages.inbound.byChannel),
    'messages.queue.byChannel': Object.keys(messages.queue.byChannel),
    'messages.queue.debounceMsByChannel': Object.keys(messages.queue.debounceMsByChannel),
    'session.identityLinks': Object.values(session.identityLinks).flat().map(channelOf),
    'session.sendPolicy': session.sendPolicy?.rules.flatMap(({ match }) => match.channel ?? []) ?? [],
    surfaces: Object.keys(surfaces),
    'tools.elevated.allowFrom': Object.keys(tools.elevated.allowFrom),
  };
  for (const [key, names] of Object.entries(namesByKey)) {
    for (const name of names.filter((each) => !(isBuiltInChannel(each) || each in channels))) {
      const hint = didYouMean(name, BUILT_IN_IDS);
      if (hint) yield `${key}: no channel is called "${name}".${hint}`;
    }
  }
}
