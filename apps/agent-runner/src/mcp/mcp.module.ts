import { Module } from '@nestjs/common';
import { McpTools } from './mcp-tools.js';

/** Offers the tools of MCP servers. */
@Module({ providers: [McpTools] })
export class McpModule {}
