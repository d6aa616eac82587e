import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { connectModel, type Model } from '@turnlane/agent';
import type { ModelSettings, Settings } from '@turnlane/contracts';
import { withFallbacks } from '@turnlane/rules';
import { LiveSettings, Logger } from '@turnlane/runtime';
import { GenAiSpans } from './gen-ai-spans.js';

/** The clients for the configured models, made once per version of the configuration. */
@Injectable()
export class ModelClients implements OnApplicationBootstrap {
  readonly #clients = new WeakMap<Settings, Map<string, Promise<Model>>>();

  constructor(
    private readonly settings: LiveSettings,
    private readonly spans: GenAiSpans,
    private readonly log: Logger,
  ) {}

  /** So that the first turn does not wait for a provider's library to load. */
  async onApplicationBootstrap(): Promise<void> {
    const settings = this.settings.current;
    const models = settings.agents.flatMap((agent) => withFallbacks([agent.model.primary], agent, settings));
    await Promise.all(models.map((model) => this.for(settings, model)));
  }

  /** It makes one attempt, and knows nothing of limits. */
  for(settings: Settings, model: ModelSettings): Promise<Model> {
    const clients = this.#clients.get(settings) ?? new Map<string, Promise<Model>>();
    // A model that is named to describe images is taken to see them, though it may not as an agent's.
    const key = `${model.ref} ${model.input.join()}`;
    let client = clients.get(key);
    if (!client) {
      const options = { variables: this.settings.variables, onWarning: (text: string) => this.log.warn({}, text) };
      client = connectModel(model, options).then((connected) => this.spans.aroundModel(connected, model));
      this.#clients.set(settings, clients.set(key, client));
    }
    return client;
  }
}
