import type { z } from 'zod';
import { isBuiltInChannel } from './channels/built-in.js';
import { mapLeaves, type Path } from './document.js';
import { configSchemaWith, type PluginChannels } from './plugin-channels.js';
import { configSchema } from './schema/config.js';
import { outlinesAlong } from './schema/outline.js';

const MASK = '[redacted]';

/** An environment also holds values such as `1` and `true`, and masking those would garble every log line and reply. */
const SHORTEST_INCIDENTAL_SECRET = 8;

function secrecyAt(schema: z.ZodType, path: Path): 'value' | 'contents' | 'unknown' | undefined {
  const outlines = outlinesAlong(schema, path);
  return outlines.find(({ secret }) => secret)?.secret ?? (outlines.length > path.length ? undefined : 'unknown');
}

/** A plugin's channel has the keys that the web chat has. Its own count as unknown. */
function asBuiltIn(path: Path): Path {
  return path[0] === 'channels' && path.length > 2 && !isBuiltInChannel(path[1]) ? path.with(1, 'webchat') : path;
}

/** A copy that is safe to show. Strings under keys that the schema lacks are masked too, since any may be a secret. */
export function maskSecrets(document: unknown): unknown {
  return mapLeaves(document, (leaf, path) => {
    const secrecy = leaf === undefined ? undefined : secrecyAt(configSchema, asBuiltIn(path));
    return secrecy === undefined || (secrecy === 'unknown' && typeof leaf !== 'string') ? leaf : MASK;
  });
}

/** Longest first, so that masking one secret cannot leave part of a longer one showing. */
export function listSecrets(document: unknown, plugins: PluginChannels): string[] {
  const schema = configSchemaWith(plugins);
  const secrets = new Set<string>();
  mapLeaves(document, (leaf, path) => {
    if (typeof leaf !== 'string') return;
    const secrecy = secrecyAt(schema, path);
    if (secrecy === 'value') secrets.add(leaf.trim());
    if (secrecy === 'contents' && leaf.length >= SHORTEST_INCIDENTAL_SECRET) {
      secrets.add(leaf).add(leaf.replace(/^(Bearer|Basic) +(?=\S)/i, ''));
    }
  });
  return [...secrets].sort((a, b) => b.length - a.length);
}
