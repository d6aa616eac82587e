import { Injectable } from '@nestjs/common';
import { failed, type Tool } from '@turnlane/agent';
import { asPlugin, Plugins } from '@turnlane/runtime';
import { z } from 'zod';
import type { RunContext } from '../core/run-context.js';
import type { ToolSource } from '../tools/tool-source.js';
import { OffersTools } from '../tools/toolbox.js';

const joinedBlocks = z
  .array(z.object({ text: z.string() }))
  .transform((blocks) => blocks.map(({ text }) => text).join('\n'));
const resultSchema = z.object({ content: z.union([z.string(), joinedBlocks]), details: z.unknown().optional() });

@Injectable()
@OffersTools('plugin')
export class PluginTools implements ToolSource {
  constructor(private readonly plugins: Plugins) {}

  toolsFor({ turns, queue }: RunContext): Tool[] {
    const { isOwner, message } = turns[0]!.turn;
    const offered = this.plugins.tools.filter(({ tool }) => isOwner || !tool.ownerOnly);
    return offered.map(({ pluginId, tool, input }) => ({
      name: tool.name,
      description: tool.description,
      parameters: tool.parameters,
      async execute(args, signal, callId) {
        const { data, error } = input.safeParse(args);
        if (error) return failed(`The arguments do not fit, so it was not run.\n${z.prettifyError(error)}`);
        const { channel, senderId } = message;
        const context = { callId, sessionKey: queue.lane.key, channel, senderId, isOwner, signal };
        const result = resultSchema.safeParse(
          await asPlugin(pluginId, () => tool.execute(data as typeof args, context)),
        );
        return result.data ?? failed('The tool ran, but returned no `content`.');
      },
    }));
  }
}
