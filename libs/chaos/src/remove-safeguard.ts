// Preloaded into each service under `--without`. The product itself has no switch for any of this.
import { readdirSync, readFileSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { type Safeguard, SAFEGUARDS } from './safeguards.js';

const BUNDLE = new URL('../../../apps/cli/dist/bundle/', import.meta.url);

const sources = new Map(
  readdirSync(BUNDLE)
    .filter((file) => file.endsWith('.js'))
    .map((file) => [new URL(file, BUNDLE).href, readFileSync(new URL(file, BUNDLE), 'utf8')]),
);

for (const [text, replacement] of SAFEGUARDS[new URL(import.meta.url).search.slice(1) as Safeguard]) {
  const [found, another] = [...sources].filter(([, source]) => source.includes(text));
  if (!found || another) throw new Error(`"${text}" is not in exactly one built file. Update the list of safeguards.`);
  const [url, source] = found;
  sources.set(url, source.split(text).join(replacement));
}

registerHooks({
  load(url, context, nextLoad) {
    const source = sources.get(url);
    return source === undefined ? nextLoad(url, context) : { format: 'module', source, shortCircuit: true };
  },
});
