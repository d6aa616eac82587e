import { Module } from '@nestjs/common';
import { MediaModule } from '../media/media.module.js';
import { HookController } from './hook.controller.js';
import { PluginCommands } from './plugin-commands.js';
import { PluginTools } from './plugin-tools.js';

/** Calls the plugins' hooks, commands and tools. They may be slow, so they run here and not on a message's way in. */
@Module({ imports: [MediaModule], controllers: [HookController], providers: [PluginCommands, PluginTools] })
export class PluginsModule {}
