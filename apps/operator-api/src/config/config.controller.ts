import { Body, Controller, Delete, Get, Put, Query } from '@nestjs/common';
import { formatPath, UserError, valueAt } from '@turnlane/contracts';
import {
  configChangeSchema,
  configPathSchema,
  type ConfigValue,
  configValueSchema,
} from '@turnlane/contracts/operator';
import { readConfigRequest } from '@turnlane/rules';
import { editedConfig, LiveSettings, shownValue, Signals } from '@turnlane/runtime';
import { ConfigVersions, Database } from '@turnlane/store';
import type { z } from 'zod';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';

/** What `/config` does, under the same guard. */
@Controller('api/config')
export class ConfigController {
  constructor(
    private readonly settings: LiveSettings,
    private readonly database: Database,
    private readonly configVersions: ConfigVersions,
    private readonly signals: Signals,
  ) {}

  @Get()
  @Returns({ summary: 'Read the configuration in force', schema: configValueSchema })
  async get(@Query(parsed(configPathSchema)) { path }: { path: string }): Promise<ConfigValue> {
    const keys = keysOf(path);
    await this.settings.refresh(this.database);
    const { version, overrides } = this.settings.stored;
    const isOverridden = keys.length > 0 && valueAt(overrides, ...keys) !== undefined;
    return { version, path: formatPath(keys), value: shownValue(this.settings, keys), isOverridden };
  }

  @Put()
  @Returns({ summary: 'Set a key, for every replica', schema: configValueSchema })
  set(@Body(parsed(configChangeSchema)) { path, value }: z.infer<typeof configChangeSchema>): Promise<ConfigValue> {
    return this.#edit(path, `set ${formatPath(keysOf(path))}=${value}`);
  }

  @Delete()
  @Returns({ summary: 'Take back what was set', schema: configValueSchema })
  unset(@Query(parsed(configPathSchema)) { path }: { path: string }): Promise<ConfigValue> {
    return this.#edit(path, `unset ${formatPath(keysOf(path))}`);
  }

  async #edit(path: string, words: string): Promise<ConfigValue> {
    const request = readConfigRequest(words);
    if (request?.verb !== 'set' && request?.verb !== 'unset') throw new UserError('The path or the value is empty.');
    await this.configVersions.revise('operator', (newest) =>
      editedConfig(this.settings, newest, { layer: 'overlay', request, isOperator: true }),
    );
    await this.signals.send('config-changed', true);
    return this.get({ path });
  }
}

function keysOf(path: string): string[] {
  const request = readConfigRequest(`show ${path}`);
  if (request?.verb !== 'show') throw new UserError('That is not a path. One looks like messages.queue.mode.');
  return request.path;
}
