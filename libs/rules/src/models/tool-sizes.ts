import type { ToolSizes, TranscriptStep } from '@turnlane/contracts';

/** The tools that were offered in the last of these steps. */
export function toolSizesIn(steps: readonly TranscriptStep[]): ToolSizes {
  return steps.findLast(({ call }) => call?.toolSizes)?.call?.toolSizes ?? [];
}
