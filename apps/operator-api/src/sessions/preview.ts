import { clip } from '@turnlane/rules';

const PREVIEW_LENGTH = 160;

/** The start of a text, as one line for a list. */
export function previewOf(text: string): string {
  return clip(text, PREVIEW_LENGTH).replace(/\s+/g, ' ').trim();
}
