import type { SessionOverrides } from '@turnlane/contracts';
import { type Chooser, modelOf } from '@turnlane/rules';

/** Why the model that `overrides` select cannot think at the level that they set, if it cannot. */
export function whyNotThinking(overrides: SessionOverrides, chooser: Chooser): string | undefined {
  const model = modelOf(overrides, chooser);
  const levels = model.thinkingLevels;
  if (!overrides.thinking || levels.includes(overrides.thinking)) return undefined;
  return `${model.ref} has no level "${overrides.thinking}". It has: ${levels.join(', ')}.`;
}
