import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ConfigError, isRecord } from '@turnlane/contracts';
import JSON5 from 'json5';
import { absolutePath } from './absolute-path.js';

export function readText(file: string): string {
  try {
    // TextDecoder drops a byte order mark, which would otherwise become part of the first name in a `.env`.
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (cause) {
    throw new ConfigError(`${file}: cannot be read as UTF-8 text (${(cause as Error).message}).`, { cause });
  }
}

/** A JSON5 file, with the files that it includes in their places. */
export function readConfigFile(path: string): Record<string, unknown> {
  const document = readIncluding(absolutePath(path), []);
  if (!isRecord(document)) throw new ConfigError(`${path}: expected an object, in { }.`);
  return document;
}

function readIncluding(file: string, includers: readonly string[]): unknown {
  const chain = [...includers, file];
  if (includers.includes(file)) throw new ConfigError(`$include goes in a circle: ${chain.join(' > ')}.`);

  return parse(file, (_key, value) => {
    if (!isRecord(value)) return value;
    // OpenClaw also writes `"${NAME}"` as `{ source: "env", id: "NAME" }`.
    if (value.source === 'env' && typeof value.id === 'string') return `\${${value.id}}`;
    if (value.$include === undefined) return value;

    const { $include, ...own } = value;
    const paths = [$include].flat();
    if (!paths.every((path) => typeof path === 'string'))
      throw new ConfigError(`${file}: $include takes a path, or a list of paths.`);
    const included = paths.map((path) => readIncluding(absolutePath(path, dirname(file)), chain));
    if (Object.keys(own).length === 0) return included.reduce(combine, {});
    if (!included.every(isRecord)) throw new ConfigError(`${file}: $include beside other keys must name objects.`);
    return [...included, own].reduce(combine, {});
  });
}

/** Unlike the layers of the configuration, included files add to each other's lists, as they do in OpenClaw. */
function combine(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [earlier, later].flat();
  if (!isRecord(earlier) || !isRecord(later)) return later;
  const combined = Object.entries(later).map(([key, value]) => [key, combine(earlier[key], value)] as const);
  return { ...earlier, ...Object.fromEntries(combined) };
}

function parse(file: string, reviver: (key: string, value: unknown) => unknown): unknown {
  try {
    return JSON5.parse(readText(file), reviver);
  } catch (cause) {
    if (cause instanceof ConfigError) throw cause;
    const { message, lineNumber, columnNumber } = cause as Error & { lineNumber: number; columnNumber: number };
    const reason = message.replace(/^JSON5: | at \d+:\d+$/g, '');
    const hint = /'[-+\d]'/.test(reason) ? ' A key that is a number must be in quotes.' : '';
    throw new ConfigError(`${file}, line ${lineNumber}, column ${columnNumber}: ${reason}.${hint}`, { cause });
  }
}
