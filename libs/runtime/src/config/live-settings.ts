import { EventEmitter, once } from 'node:events';
import {
  ConfigError,
  mergeLayers,
  type PluginChannels,
  resolveSettings,
  type Settings,
  valueAt,
} from '@turnlane/contracts';
import { configNewerThan, type Database, NOTHING_STORED, type StoredConfig } from '@turnlane/store';
import type { Logger } from '../observability/logger.js';
import type { DeployedConfig } from './load-config.js';

/** The effective configuration: the deployed file, under what is stored in the database. */
export class LiveSettings {
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #current: Settings;
  #stored = NOTHING_STORED;
  #pluginChannels: PluginChannels | undefined;

  /** @throws ConfigError, so that a bad file stops start-up before any store is touched. */
  constructor(
    private readonly deployed: DeployedConfig,
    private readonly log: Logger,
  ) {
    this.#current = this.resolve(deployed.document);
    log.follow(this.#current);
  }

  /** Read it once per message or turn, so that one piece of work sees one version. */
  get current(): Settings {
    return this.#current;
  }

  /** The environment, with the file's own variables. */
  get variables(): NodeJS.ProcessEnv {
    return this.deployed.variables;
  }

  /** Resolves once `seen` is no longer the current version. */
  async replacementOf(seen: Settings, signal: AbortSignal): Promise<void> {
    if (seen === this.#current) await once(this.#changes, 'change', { signal });
  }

  /** What is laid over the file in the current version. */
  get stored(): StoredConfig {
    return this.#stored;
  }

  /** The document that `stored` would give, before it is checked. */
  documentWith({ overlay, overrides, owners }: Omit<StoredConfig, 'version'> = this.#stored): unknown {
    const document = mergeLayers(this.deployed.document, overlay, overrides);
    const listed = valueAt(document, 'commands', 'ownerAllowFrom') ?? [];
    if (owners.length === 0 || !Array.isArray(listed)) return document;
    return mergeLayers(document, { commands: { ownerAllowFrom: [...(listed as unknown[]), ...owners] } });
  }

  /** @throws ConfigError if this process could not go by `document`. */
  resolve(document: unknown): Settings {
    return resolveSettings(document, this.#pluginChannels, this.deployed.catalog);
  }

  /** Reads the configuration again, now that the plugins have said which channels they add. */
  include(pluginChannels: PluginChannels): void {
    this.#pluginChannels = pluginChannels;
    this.#current = this.resolve(this.documentWith());
    this.log.follow(this.#current);
  }

  async refresh(database: Database): Promise<void> {
    const stored = await configNewerThan(database, this.#stored.version);
    if (!stored || stored.version <= this.#stored.version) return;
    try {
      this.#current = this.resolve(this.documentWith(stored));
    } catch (cause) {
      if (!(cause instanceof ConfigError)) throw cause;
      throw new ConfigError(['The changes stored by /config or /debug do not fit this file:', ...cause.problems], {
        cause,
      });
    }
    this.#stored = stored;
    this.log.follow(this.#current);
    this.log.info({ version: stored.version }, 'The stored configuration is in force');
    this.#changes.emit('change');
  }
}
