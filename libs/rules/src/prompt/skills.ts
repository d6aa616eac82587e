import type { Config } from '@turnlane/contracts';
import YAML from 'yaml';
import { clip } from './untrusted.js';

const MAX_NAME_LENGTH = 64;
const MAX_DESCRIPTION_LENGTH = 1024;
const SKILL_FILE = /^skills\/(?:[^/]+\/)*?([^/]+)\/SKILL\.md$/;
const FRONT_MATTER = /^---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;

export interface Skill {
  readonly name: string;
  readonly description: string;
  /** Of its `SKILL.md`, as the `read` tool takes it. */
  readonly path: string;
  readonly instructions: string;
  /** Left out of the prompt, so that only `/skill` starts it. */
  readonly isManual: boolean;
  /** The files that it was found among, by path. */
  readonly source: ReadonlyMap<string, string>;
}

/** The enabled skills, by name. Where two have one name or one path, the earlier source wins. */
export function findSkills(sources: readonly ReadonlyMap<string, string>[], { entries }: Config['skills']): Skill[] {
  const found: Skill[] = [];
  for (const source of sources) {
    for (const path of [...source.keys()].filter((name) => SKILL_FILE.test(name)).sort()) {
      const skill = readSkill(path, source);
      if (!skillNamed(found, skill.name) && !found.some((other) => other.path === path)) found.push(skill);
    }
  }
  return found
    .filter(({ name, path }) => [name, folderOf(path)].every((key) => entries[key]?.enabled !== false))
    .sort((one, other) => (one.name < other.name ? -1 : 1));
}

export function skillNamed(skills: readonly Skill[], name: string): Skill | undefined {
  return skills.find((skill) => skill.name.toLowerCase() === name.toLowerCase());
}

/** The text at `path`, if that is in the folder of one of these skills. */
export function skillFile(skills: readonly Skill[], path: string): string | undefined {
  return skills.find((skill) => path.startsWith(skill.path.slice(0, -'SKILL.md'.length)))?.source.get(path);
}

/** The turn that `/skill` starts. The fence keeps a `/model x` in the instructions from being read as a directive. */
export function skillRequest({ name, path, instructions }: Skill, input: string): string {
  const longest = (instructions.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `Follow the skill "${name}" (${path}):\n${fence}\n${instructions}\n${fence}\n${input}`.trimEnd();
}

const folderOf = (path: string): string => SKILL_FILE.exec(path)![1]!;

function readSkill(path: string, source: ReadonlyMap<string, string>): Skill {
  const text = source.get(path)!.replace(/\r\n?/g, '\n').trimStart();
  const [whole = '', frontMatter = ''] = FRONT_MATTER.exec(text) ?? [];
  const field = (key: string): string => fieldOf(frontMatter, key).replace(/\s+/g, ' ').trim();
  return {
    name: clip(field('name') || folderOf(path), MAX_NAME_LENGTH).replaceAll(' ', '-'),
    description: clip(field('description'), MAX_DESCRIPTION_LENGTH),
    path,
    instructions: text.slice(whole.length).trim(),
    isManual: field('disable-model-invocation').toLowerCase() === 'true',
    source,
  };
}

/** Front matter is often not quite YAML (`description: Use when: ...`), so a field is read alone, or taken as written. */
function fieldOf(frontMatter: string, key: string): string {
  const [entry, written = ''] = new RegExp(`^${key}:(.*(?:\\n(?:[ \\t].*|$))*)`, 'm').exec(frontMatter) ?? [];
  if (entry === undefined) return '';
  const document = YAML.parseDocument(entry, { schema: 'failsafe' });
  const value: unknown = document.errors.length === 0 ? document.get(key) : undefined;
  return typeof value === 'string' ? value : written;
}
