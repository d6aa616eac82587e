import { distance } from 'fastest-levenshtein';
import { UserError } from '../errors.js';
import { formatPath, type Path } from './document.js';

/** Everything that is wrong with a configuration, a line for each problem. No line holds a secret's value. */
export class ConfigError extends UserError {
  override readonly name: string = 'ConfigError';
  readonly problems: readonly string[];

  constructor(problems: string | readonly string[], options?: ErrorOptions) {
    const lines = [...new Set([problems].flat())];
    super(['The configuration is not valid:', ...lines].join(lines.length > 1 ? '\n  ' : ' '), options);
    this.problems = lines;
  }
}

export function problemAt(path: Path, message: string): string {
  return `${formatPath(path) || 'the top level'}: ${message}`;
}

/** A sentence to append that offers the candidate which `word` most likely misspells; empty when none is near. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  let likeliest: string | undefined;
  let fewestEdits = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < fewestEdits) [likeliest, fewestEdits] = [candidate, edits];
  }
  return likeliest === undefined ? '' : ` Did you mean "${likeliest}"?`;
}
