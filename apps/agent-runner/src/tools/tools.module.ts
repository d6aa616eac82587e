import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { MediaModule } from '../media/media.module.js';
import { ModelsModule } from '../models/models.module.js';
import { MessageTool } from './message-tool.js';
import { OtherChats } from './other-chats.js';
import { StatusTool } from './status-tool.js';
import { Toolbox } from './toolbox.js';

/** Gathers the tools that a run is offered. */
@Module({
  imports: [DiscoveryModule, MediaModule, ModelsModule],
  providers: [MessageTool, OtherChats, StatusTool, Toolbox],
  exports: [Toolbox],
})
export class ToolsModule {}
