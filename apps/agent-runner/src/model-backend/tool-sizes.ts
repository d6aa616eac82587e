import { isDeepStrictEqual } from 'node:util';
import type { ToolDefinition } from '@turnlane/agent';
import type { ToolSizes, TranscriptStep } from '@turnlane/contracts';
import { toolSizesIn } from '@turnlane/rules';

const schemaLengths = new WeakMap<object, number>();

/** Only a runner knows a session's tools, so it notes their sizes for `/context`. Undefined if `steps` have them. */
export function changedToolSizes(
  tools: readonly ToolDefinition[],
  steps: readonly TranscriptStep[],
): ToolSizes | undefined {
  const sizes = tools.map((tool) => [tool.name, sizeOf(tool)] as const);
  return isDeepStrictEqual(sizes, toolSizesIn(steps)) ? undefined : sizes;
}

function sizeOf({ name, description, parameters }: ToolDefinition): number {
  if (!schemaLengths.has(parameters)) schemaLengths.set(parameters, JSON.stringify(parameters).length);
  return name.length + description.length + schemaLengths.get(parameters)!;
}
