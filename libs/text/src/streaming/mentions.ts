// A model may write about its reasoning tags as well as use them. These tell the two apart by the text on either side.

/** How much of the text before and after a tag these rules read. */
export const CONTEXT = { before: 3, after: 12 };

const SENTENCE_GOES_ON = /[ ("']$/;
/** "between <think> and </think>", "<think>...</think>". */
const AFTER_A_MENTION = /^(?:[.,;:!?)"'…]| (?:and|or|tags?|blocks?)\b)/;
const LINE_OR_SENTENCE_END = /(?:\n|\p{L}[.!?] ?)$/u;
/** "<think> is a tag", "<think> and </think> enclose". */
const AFTER_A_SUBJECT = /^ (?:and|or|tag|block|[a-z]{1,9}s)\b/;

/** `before` is undefined for a tag that no text of the reply precedes. */
export function isInSentence(before: string | undefined): boolean {
  return before !== undefined && SENTENCE_GOES_ON.test(before);
}

/** What an opening tag is. One that is `unsure` is reasoning only if it is closed. */
export function readOpening(before: string | undefined, after: string): 'mention' | 'reasoning' | 'unsure' {
  if (isInSentence(before) && AFTER_A_MENTION.test(after)) return 'mention';
  const beginsThought = before === undefined || (LINE_OR_SENTENCE_END.test(before) && beginsAfresh(after));
  return beginsThought && !AFTER_A_SUBJECT.test(after) ? 'reasoning' : 'unsure';
}

export function isClosingAMention(before: string | undefined, after: string): boolean {
  return isInSentence(before) && /^[ .,;:!?)"']/.test(after);
}

/** Whether what follows a tag is a new line or a word, and not markup around the tag, as in `**</think>**`. */
export function beginsAfresh(after: string): boolean {
  return /^(?:\r?\n| ?\p{L})/u.test(after);
}
