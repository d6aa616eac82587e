import type { AgentSettings, SessionOverrides, Settings } from '@turnlane/contracts';
import type { Sender } from '../exec/policy.js';

export const COMMAND_GROUPS = ['Status', 'Session', 'Options', 'Management', 'Media', 'Tools'] as const;

/** All that is known of a command, apart from its handler. */
export interface Command {
  readonly name: string;
  readonly aliases?: readonly string[];
  /** For the usage line. Unset if it takes none. */
  readonly syntax?: string;
  /** One sentence, for help and for menus. */
  readonly summary: string;
  /** More, in Markdown, for the docs page. */
  readonly details?: string;
  readonly group: (typeof COMMAND_GROUPS)[number];
  /** `own-session` is any authorised sender, and anyone in a direct session that is theirs alone. */
  readonly who: 'anyone' | 'own-session' | 'authorised' | 'owner';
  /** The key of `commands` that must be true. */
  readonly flag?: 'config' | 'debug' | 'restart' | 'bash';
  /** Unset is both typed and in the platform's menu. */
  readonly scope?: 'text' | 'native';
  /** A plugin's. If it has no `syntax`, a message with arguments is not this command at all. */
  readonly isFromPlugin?: boolean;
  /** Listed by `/help`. */
  readonly isCommon?: boolean;
  /** Whether the sender's held messages are discarded first. */
  readonly discardsBatch?: boolean;
  /** Set if its arguments are session settings. */
  readonly option?: OptionReader;
  /** Whether those may also be written inside a longer message, for that turn alone. */
  readonly isDirective?: boolean;
}

/** Null returns a setting to its configured value. */
export type OverrideChange = { readonly [Name in keyof SessionOverrides]?: SessionOverrides[Name] | null };

/** Who is choosing, and for which agent. */
export interface Chooser {
  readonly settings: Settings;
  readonly agent: AgentSettings;
  readonly isOwner: boolean;
  /** Unset if no person is choosing. */
  readonly sender?: Sender;
}

/** `length` counts the words that were read. */
export type OptionReading = { readonly length: number } & (
  | { readonly change: OverrideChange; readonly problem?: undefined }
  | { readonly change?: undefined; readonly problem: string }
);

/** Reads the first of the words after a command's name. Undefined if they are not its arguments. */
export type OptionReader = (words: readonly string[], chooser: Chooser) => OptionReading | undefined;

export function signatureOf({ name, syntax }: Command): string {
  return syntax ? `/${name} ${syntax}` : `/${name}`;
}

export function usageOf(command: Command): string {
  return `Usage: ${signatureOf(command)}`;
}

export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** The first word as it was written, and the rest with its line breaks. */
export function splitFirstWord(text: string): [first: string, rest: string] {
  const [first = ''] = /^\S*/.exec(text) ?? [];
  return [first, text.slice(first.length).trimStart()];
}
