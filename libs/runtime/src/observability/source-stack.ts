import { readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { fileURLToPath } from 'node:url';

const POSITION = /(file:\/\/\S+\.js):(\d+):(\d+)/g;

/** Undefined for a file that has no map. */
const maps = new Map<string, SourceMap | undefined>();

/**
 * Rewrites a stack trace of the built code so that it names the TypeScript sources. Node's `--enable-source-maps` would
 * read every map at each start. This reads one only when an error from its file is about to be shown.
 */
export function toSourceStack(stack: string): string {
  return stack.replace(/^ +at .*/gm, (frame) => frame.replace(POSITION, toSourcePosition));
}

/** Does the same for the error that Node prints when it ends the process. */
export function showSourcesInCrashes(): void {
  process.on('uncaughtExceptionMonitor', (error: unknown) => {
    if (error instanceof Error && error.stack) error.stack = toSourceStack(error.stack);
  });
}

function toSourcePosition(position: string, url: string, line: string, column: string): string {
  const entry = mapOf(url)?.findEntry(Number(line) - 1, Number(column) - 1);
  // The nearest entry to a library's code, which has none of its own, is on some earlier line of ours.
  if (!entry || !('originalSource' in entry) || entry.generatedLine !== Number(line) - 1) return position;
  return `${fileURLToPath(new URL(entry.originalSource, url))}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
}

function mapOf(url: string): SourceMap | undefined {
  if (!maps.has(url)) maps.set(url, readMap(url));
  return maps.get(url);
}

function readMap(url: string): SourceMap | undefined {
  try {
    return new SourceMap(JSON.parse(readFileSync(new URL(`${url}.map`), 'utf8')) as SourceMapPayload);
  } catch {
    return undefined;
  }
}
