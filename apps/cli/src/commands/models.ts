import { ECHO_MODEL, mergeLayers, type ModelSettings, resolveSettings } from '@turnlane/contracts';
import { loadConfig } from '@turnlane/runtime/config';
import type { Command } from 'commander';
import { JSON_OPTION, type OutputOptions, print, table } from '../terminal.js';

interface ListOptions extends OutputOptions {
  readonly all?: boolean;
  readonly provider?: string;
}

const NONE = 'No provider is set up. Set the key of one, or see them all with --all.';

export function addModels(program: Command): void {
  program
    .command('models')
    .description('look at the models that this configuration and environment can use')
    .command('list', { isDefault: true })
    .description('list them, with their windows and the prices of a million tokens')
    .option('--provider <id>', 'only those of one provider')
    .option('--all', 'also those of providers that are not set up, with the variable that each needs')
    .option(...JSON_OPTION)
    .action(async (options: ListOptions) => {
      const { document, catalog } = await loadConfig(process.env);
      // A model need not have been chosen yet, since this is how to find one.
      const settings = resolveSettings(withEchoModel(document), undefined, catalog);
      const usable = settings.models.filter(({ api }) => api !== 'echo').map((model) => describe(model.ref, model));
      const setUp = new Set(usable.map(({ provider }) => provider));
      const others = [...catalog]
        .filter(([id]) => options.all && !setUp.has(id))
        .flatMap(([id, { models, keyVariable }]) =>
          models.map((model) => describe(`${id}/${model.id}`, model, keyVariable)),
        );
      const models = [...usable, ...others].filter(({ provider }) => provider === (options.provider ?? provider));

      const rows = models.map(({ ref, contextWindow, input, reasoning, cost, needs }) => ({
        MODEL: ref,
        WINDOW: contextWindow.toLocaleString('en-US'),
        IMAGES: input.includes('image') ? 'yes' : 'no',
        THINKS: reasoning ? 'yes' : 'no',
        INPUT: cost?.input ?? '-',
        CACHED: cost ? cost.cacheRead || cost.input : '-',
        OUTPUT: cost?.output ?? '-',
        ...(options.all && { NEEDS: needs ?? '-' }),
      }));
      print(
        options,
        models,
        table(rows, options.provider ? `There is no model of "${options.provider}" to use. See --all.` : NONE),
      );
    });
}

type Traits = Pick<ModelSettings, 'provider' | 'api' | 'contextWindow' | 'input' | 'reasoning' | 'cost'>;

/** Only what is safe to print: a model's settings hold its key. */
function describe(
  ref: string,
  { provider, api, contextWindow, input, reasoning, cost }: Traits,
  needs?: string,
): Traits & { ref: string; needs?: string } {
  return { ref, provider, api, contextWindow, input, reasoning, cost, needs };
}

function withEchoModel(document: unknown): unknown {
  return mergeLayers({ agents: { defaults: { model: { primary: ECHO_MODEL.ref } } } }, document);
}
