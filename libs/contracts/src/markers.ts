const SOFT_HYPHEN = '\u00ad';

/**
 * Neither Slack nor WhatsApp has an escape character. A literal marker that could open a pair gets an invisible
 * character before it, which puts it inside a word. The rest, as in `snake_case` and `2 * 3`, are left alone.
 */
export function disarmMarkers(text: string): string {
  return text.replace(/(?<![\p{L}\p{N}])[*_~`](?=\S)/gu, (marker, at: number) =>
    text.includes(marker, at + 2) ? SOFT_HYPHEN + marker : marker,
  );
}
