import { Controller, Get } from '@nestjs/common';
import { type HookListing, type PluginListing, Plugins } from '@turnlane/runtime';

/** What this replica loaded. Every other one loads the same, given the same files. */
@Controller('api')
export class PluginsController {
  constructor(private readonly plugins: Plugins) {}

  @Get('plugins')
  listPlugins(): PluginListing[] {
    return this.plugins.listPlugins();
  }

  @Get('hooks')
  listHooks(): HookListing[] {
    return this.plugins.listHooks();
  }
}
