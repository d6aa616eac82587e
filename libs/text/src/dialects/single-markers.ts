import { disarmMarkers } from '@turnlane/contracts';
import { breakFences, escapeHtml, markupWriter, touchesWord, tripleFence, wrapLines, type Markup } from './markup.js';

const MARKERS = { bold: '*', italic: '_', strike: '~' };

/** Neither Slack nor WhatsApp reads a marker inside a word. */
const emphasis: Markup['emphasis'] = (content, kind, neighbours) =>
  wrapLines(content, neighbours, (_, around) => (touchesWord(around) ? '' : MARKERS[kind]));

const literal = (text: string): string => disarmMarkers(breakFences(text));

function code(text: string): string {
  return text.includes('`') ? literal(text) : `\`${text}\``;
}

/** Every Slack ping starts with `<`, in code and in addresses too. */
export const slack = markupWriter({
  text: (text) => escapeHtml(literal(text)),
  code: (text) => escapeHtml(code(text)),
  pre: (text) => escapeHtml(tripleFence(text)),
  emphasis,
  link: ({ url, label }) => `<${escapeHtml(url === label ? url : `${url}|${label}`)}>`,
});

export const whatsapp = markupWriter({
  text: literal,
  code,
  pre: (text) => tripleFence(text),
  emphasis,
  link: ({ url, label, bare }) => (bare ? breakFences(label) : `${literal(label)} (${url})`),
});
