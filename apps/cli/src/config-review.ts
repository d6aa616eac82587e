import { loadProviderCatalog } from '@turnlane/agent';
import {
  ConfigError,
  formatPath,
  keysWithoutEffect,
  mapLeaves,
  type Path,
  type ProviderCatalog,
  resolveSettings,
} from '@turnlane/contracts';
import { examineConfigFile } from '@turnlane/runtime/config';

/** Keys by their paths, and problems in sentences. None of it holds a value, which might be a secret. */
export interface ConfigReview {
  readonly honoured: string[];
  readonly ignored: string[];
  readonly warnings: string[];
  readonly refused: string[];
}

/** What start-up would make of the file that `TURNLANE_CONFIG` names. @throws ConfigError if it is not JSON5. */
export async function reviewConfig(env: NodeJS.ProcessEnv): Promise<ConfigReview> {
  const { written, document, variables, problems: unsetVariables } = examineConfigFile(env);
  const { problems, warnings } = judge(document, await loadProviderCatalog(variables));
  // A key whose variable is not set has no value to be wrong.
  const pathOf = (problem: string): string => problem.slice(0, problem.indexOf(': '));
  const withoutValue = new Set(unsetVariables.map(pathOf));
  const refused = [...unsetVariables, ...problems.filter((problem) => !withoutValue.has(pathOf(problem)))];

  const ignored = keysWithoutEffect(written);
  const leftOut = new Set([...ignored, ...refused.map(pathOf)]);
  const isLeftOut = (path: Path): boolean => path.some((_, end) => leftOut.has(formatPath(path.slice(0, end + 1))));
  const honoured = new Set<string>();
  mapLeaves(written, (_, path) => {
    // A list of plain values counts as one key.
    if (!isLeftOut(path)) honoured.add(formatPath(typeof path.at(-1) === 'number' ? path.slice(0, -1) : path));
  });
  return { honoured: [...honoured], ignored, warnings, refused };
}

function judge(document: unknown, catalog: ProviderCatalog): { problems: readonly string[]; warnings: string[] } {
  try {
    return { problems: [], warnings: resolveSettings(document, undefined, catalog).notices.warnings };
  } catch (error) {
    if (error instanceof ConfigError) return { problems: error.problems, warnings: [] };
    throw error;
  }
}
