import { BUILT_IN_SCHEMAS } from './channels/built-in.js';
import { didYouMean, problemAt } from './config-error.js';
import { formatPath, isRecord, type Path, pathMatcher, valueAt } from './document.js';
import { judgeOpenClawKey } from './openclaw-keys.js';
import { mayBeOfAbsentPlugin, type PluginChannels } from './plugin-channels.js';
import { childOf, type Outline } from './schema/outline.js';

export interface Survey {
  readonly ignored: string[];
  /** Channels that may belong to a plugin which has not loaded. */
  readonly orphaned: string[];
  readonly problems: string[];
}

/** Keys that every channel takes, on the channels that have no use for them. */
const isUnread = pathMatcher(
  [...BUILT_IN_SCHEMAS].flatMap(([id, { unusedKeys = [] }]) => unusedKeys.map((key) => `channels.${id}.${key}`)),
);

/** Each `entries` adjusts what is loaded from the list beside it. In an OpenClaw file, they name its bundled ones. */
const SOURCES_OF_ENTRIES = new Map([
  ['plugins.entries', ['plugins', 'load', 'paths']],
  ['hooks.internal.entries', ['hooks', 'internal', 'load', 'extraDirs']],
]);

const isWithinGroup = pathMatcher(['channels.*.{groups,guilds,channels}.*.{channels,topics}.*.*']);

/** The key that `path` overrides: an agent's is under `agents.defaults`, an account's on its channel, and so on. */
function widestPath(path: Path): Path {
  const [root, second, third] = path;
  if (root === 'messages' && second === 'tts' && path.length > 2) return path.slice(1);
  if (root === 'agents' && (second === 'list' || second === 'entries') && path.length > 3) {
    return path[3] === 'tts' ? path.slice(3) : ['agents', 'defaults', ...path.slice(3)];
  }
  if (root === 'channels' && third === 'accounts' && path.length > 4) return widestPath(path.toSpliced(2, 2));
  return isWithinGroup(path) ? path.toSpliced(4, 2) : path;
}

/** Sorts out the keys that a document sets to no effect: OpenClaw's alone, an absent plugin's, or mistaken. */
export function surveyKeys(document: unknown, root: Outline, plugins: PluginChannels): Survey {
  const survey: Survey = { ignored: [], orphaned: [], problems: [] };

  function hasNoEffect(path: Path): boolean {
    const sources = SOURCES_OF_ENTRIES.get(formatPath(path));
    return sources ? valueAt(document, ...sources) === undefined : isUnread(widestPath(path));
  }

  function visit(value: unknown, outline: Outline, path: Path): void {
    for (const [key, child] of entriesOf(value, outline)) {
      const childPath = [...path, key];
      const childOutline = childOf(outline, key);
      if (childOutline) {
        if (hasNoEffect(childPath)) survey.ignored.push(formatPath(childPath));
        else visit(child, childOutline, childPath);
        continue;
      }
      const verdict = judgeOpenClawKey(widestPath(childPath), child);
      if (verdict !== 'unsafe' && mayBeOfAbsentPlugin(childPath, plugins)) survey.orphaned.push(formatPath(childPath));
      else if (verdict === 'ignored') survey.ignored.push(formatPath(childPath));
      else
        survey.problems.push(problemAt(childPath, verdict === 'unsafe' ? UNSAFE : explainUnknown(childPath, outline)));
    }
  }

  visit(document, root, []);
  return survey;
}

const UNSAFE =
  'Turnlane cannot enforce this OpenClaw setting, and ignoring it would be less safe than the file says. ' +
  'Remove it to run without it.';

/** A value of the wrong kind has no entries: parsing reports it. */
function entriesOf(value: unknown, { keys, item, isList }: Outline): [PropertyKey, unknown][] {
  if (isList) return Array.isArray(value) ? [...value.entries()] : [];
  return (keys ?? item) && isRecord(value) ? Object.entries(value).filter(([, child]) => child !== undefined) : [];
}

function explainUnknown(path: Path, { keys = {} }: Outline): string {
  if (formatPath(path) === 'sendPolicy')
    return 'the send policy belongs to a session. Use session.sendPolicy or /send.';
  if (path.at(-1) === '$include') return 'only the configuration file can include others.';
  const known = Object.keys(keys);
  return `unknown key.${didYouMean(String(path.at(-1)), known) || ` The keys here are ${known.join(', ')}.`}`;
}
