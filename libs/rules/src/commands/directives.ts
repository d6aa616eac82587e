import type { InboundMessage, SessionOverrides } from '@turnlane/contracts';
import { blankOutCode } from './code-spans.js';
import { type Chooser, type Command, type OptionReading, type OverrideChange, usageOf, wordsOf } from './command.js';
import { readHead } from './detection.js';
import { applyChange, clearsAny, MAX_OPTION_WORDS } from './options.js';
import type { CommandRegistry } from './registry.js';

export interface DirectiveContext extends Chooser {
  readonly registry: CommandRegistry;
  readonly botUsername: string | undefined;
}

/** The settings that a message begins with. */
export interface LeadingOptions {
  readonly change: OverrideChange;
  /** Why they are refused, all of them. */
  readonly problem?: string;
  /** Whether well-formed directives are followed by other text, which makes the message a turn. */
  readonly hasText: boolean;
}

type Texts = Pick<InboundMessage, 'text' | 'textForAgent'>;
type Written = Texts & Pick<InboundMessage, 'isWrapped'>;

/** Reads an option's arguments, and any directives that follow them. */
export function readLeadingOptions(first: Command, args: string, context: DirectiveContext): LeadingOptions {
  const words = wordsOf(args);
  let [command, reading] = [first, first.option?.(words.slice(0, MAX_OPTION_WORDS), context)];
  let change: OverrideChange = {};
  let problem: string | undefined;
  for (let at = 0; reading;) {
    change = { ...change, ...reading.change };
    problem ??= reading.problem && `${reading.problem}\n${usageOf(command)}`;
    at += reading.length;
    if (at === words.length) return { change, problem, hasText: false };
    if (!first.isDirective) break;

    const next = directiveAt(words, at, context);
    // A turn can lay a value over the session's, but cannot take the session's away.
    if (!next && clearsAny(change))
      return { change, problem: `Return to the default in a message of its own.\n${usageOf(command)}`, hasText: false };
    if (!next) return { change, problem, hasText: true };
    ({ command, reading } = next);
  }
  return { change, problem: usageOf(command), hasText: false };
}

/** Moves a message's directives out of its text. Undefined if it has none. */
export function takeDirectives(
  message: Written,
  context: DirectiveContext,
): { readonly texts: Texts; readonly overrides: SessionOverrides } | undefined {
  const { text } = message;
  const changes: OverrideChange[] = [];
  const visibleLines = blankOutCode(text).split('\n');
  const edits = new Map<string, string[]>();
  const lines = text.split('\n').flatMap((line, index) => {
    const left = context.registry.mayHoldDirective(line) ? strip(line, visibleLines[index]!, changes, context) : line;
    if (left === line) return [line];
    edits.set(line, left.trim() ? [left] : []);
    return edits.get(line)!;
  });
  if (changes.length === 0) return undefined;

  const stripped = lines.join('\n');
  return {
    texts: { text: stripped, textForAgent: repeatEdits(message, stripped, edits) },
    overrides: changes.reduce(applyChange, {}),
  };
}

/** The reading's length counts the directive's own word too. */
function directiveAt(
  words: readonly string[],
  at: number,
  context: DirectiveContext,
): { command: Command; reading: OptionReading | undefined } | undefined {
  const head = readHead(words[at]!, context.botUsername);
  const command = head && !head.isForAnotherBot ? context.registry.typed(head.name) : undefined;
  if (!head || !command?.isDirective) return undefined;
  const attached = head.rest ? [head.rest] : [];
  const reading = command.option?.([...attached, ...words.slice(at + 1, at + 1 + MAX_OPTION_WORDS)], context);
  return { command, reading: reading && { ...reading, length: reading.length + 1 - attached.length } };
}

/** Each directive goes with one space beside it. `visible` is the line without its code. */
function strip(line: string, visible: string, changes: OverrideChange[], context: DirectiveContext): string {
  const matches = [...visible.matchAll(/\S+/g)];
  const words = matches.map(([word]) => word);
  let [kept, from] = ['', 0];
  for (let at = 0; at < words.length; at++) {
    const reading = directiveAt(words, at, context)?.reading;
    if (!reading?.change || clearsAny(reading.change)) continue;
    changes.push(reading.change);
    kept += line.slice(from, matches[at]!.index);
    at += reading.length - 1;
    from = matches[at]!.index + words[at]!.length + 1;
  }
  return from > line.length ? kept.slice(0, -1) : kept + line.slice(from);
}

/** The text for the agent may also hold history and quotes, which must not change. */
function repeatEdits(
  { text, textForAgent, isWrapped }: Written,
  stripped: string,
  edits: ReadonlyMap<string, string[]>,
): string | undefined {
  if (textForAgent === undefined) return undefined;
  // A batch has quotes between its messages. Those are labelled or indented, so only the sender's lines match whole.
  const lines = textForAgent.split('\n');
  if (!isWrapped && new Set(lines.filter((line) => edits.has(line))).size === edits.size)
    return lines.flatMap((line) => edits.get(line) ?? line).join('\n');
  // An adapter puts its history or its prefix before the message.
  const around = textForAgent.split(text);
  return around.length > 1 ? around.slice(0, -1).join(text) + stripped + around.at(-1)! : textForAgent;
}
