import { describe, expect, it } from '@jest/globals';
import { parseTelegramHtml } from '@turnlane/testing';
import spec from 'commonmark-spec';
import * as fc from 'fast-check';
import markdownIt from 'markdown-it';
import { BlockChunker, filterAsStreamed, filterReply, renderReply, ReplyFilter } from './index.js';

const DIALECTS = ['telegram', 'slack', 'discord', 'whatsapp', 'signal', 'teams', 'markdown', 'plain'];
const DEFAULTS = { limit: 4000, chunkMode: 'length', packParagraphs: true, tables: 'code' };
const EXAMPLES = spec.tests.map(({ markdown, html }) => ({ markdown: markdown.replaceAll('→', '\t'), html }));
const RUNS = { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 400) };

/** Stands for a client that would act on raw HTML and on any link. */
const reader = markdownIt({ html: true });
reader.validateLink = () => true;
const readTokens = (markdown) => reader.parse(markdown, {}).flatMap((token) => token.children ?? [token]);

const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, '');

function isSubsequence(wanted, text) {
  let at = 0;
  return wanted.split('').every((character) => (at = text.indexOf(character, at) + 1) > 0);
}

/** What is wrong with a part, as its platform would see it. */
function faultsOf({ text, plain, styles = [] }, { dialect, limit }) {
  const telegram = dialect === 'telegram' ? parseTelegramHtml(text) : undefined;
  const tokens = ['markdown', 'teams', 'discord'].includes(dialect) ? readTokens(text) : [];
  const shown =
    telegram?.text ?? (tokens.length > 0 ? tokens.map(({ info, content }) => info + content).join('') : text);
  const links = [
    ...(telegram?.entities ?? []).flatMap(({ url }) => url ?? []),
    ...tokens.flatMap((token) => token.attrGet('href') ?? []),
    ...(dialect === 'slack' ? text.split('<').slice(1) : []),
  ];
  const checks = {
    tooLong: (telegram?.text ?? text).length > limit || plain.length > limit,
    empty: !(telegram?.text ?? text).trim() || !plain.trim(),
    brokenCharacter: !text.isWellFormed() || !plain.isWellFormed(),
    unsafeLink: links.some((url) => !/^(https?:\/\/|mailto:)/i.test(url)),
    injected: tokens.some(({ type }) => type.startsWith('html') || type === 'image'),
    openFence: ['slack', 'whatsapp'].includes(dialect) && text.split('```').length % 2 === 0,
    styleOutside: styles.some(({ start, length }) => length < 1 || start + length > text.length),
    // Addresses in link markup are in another order or encoding, so only parts without them are compared.
    textDiffers: links.length === 0 && !isSubsequence(letters(plain), letters(shown)),
  };
  return Object.keys(checks).flatMap((name) => (checks[name] ? [{ name, dialect, text }] : []));
}

const PIECES = [
  ...['\n', '\n', '\n\n', '\r\n', ' ', ' ', ' ', '    ', '\t', '. ', '!', '😀', '👩‍💻', '春。'],
  ...['*', '**', '_', '~~', '`', '``', '\\', '#', '|', '&', '&lt;', '&#10;', '<', '>', '[', ']', '(', ')', ':'],
  ...['\n```\n', '\n```js\n', '\n~~~\n', '\n- ', '\n  - ', '\n1. ', '\n> ', '\n## ', '\n---\n'],
  ...['\n\n| h | i |\n| - | - |\n', '\n| ', ' | ', '](https://x.io/a)', '](javascript:b)', '![', ' https://x.io/_a_ '],
  ...['<b>', '<!channel>', '<div>', '@everyone'],
];

/** Markdown soup with numbered words in it. */
const documents = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom(...PIECES), fc.constant(undefined)), {
    maxLength: 120,
    size: 'max',
  })
  .map((pieces) => pieces.map((piece, index) => piece ?? `ж${index}ж`).join(''));

const wordsOf = (text) => text.replace(/[^ж\d]/g, '');
const expectAllWords = (source, shown) =>
  expect(isSubsequence((source.match(/ж\d+ж/g) ?? []).join(''), wordsOf(shown))).toBe(true);

const deltaSizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });

function deltasOf(text, sizes) {
  const deltas = [];
  for (let at = 0; at < text.length; at += deltas.at(-1).length) {
    deltas.push(text.slice(at, at + sizes[deltas.length % sizes.length]));
  }
  return deltas;
}

function chunk(deltas, bounds) {
  const chunker = new BlockChunker(bounds);
  return [...deltas.flatMap((delta) => chunker.push(delta)), ...chunker.flush()];
}

describe('the examples of the CommonMark specification', () => {
  it.each(DIALECTS)('render in %s as valid parts that show all their text', (dialect) => {
    const faults = EXAMPLES.flatMap(({ markdown, html }) =>
      [4000, 24].flatMap((limit) => {
        const parts = renderReply(markdown, { ...DEFAULTS, dialect, limit });
        const expected = letters(html.replace(/<[^>]*>|&\w+;|``` \w+/g, ''));
        const complete = isSubsequence(expected, letters(parts.map(({ plain }) => plain).join('')));
        return [...parts.flatMap((part) => faultsOf(part, { dialect, limit })), ...(complete ? [] : [{ markdown }])];
      }),
    );
    expect(faults).toEqual([]);
  });

  it('stream as the same complete blocks, whole or a character at a time', () => {
    const bounds = { minChars: 8, maxChars: 30, breakPreference: 'paragraph' };
    for (const { markdown } of EXAMPLES) {
      const blocks = chunk([markdown], bounds);
      expect(chunk(markdown.split(''), bounds)).toEqual(blocks);
      expect(blocks.filter(({ text }) => text.length > 30 || !text.trim())).toEqual([]);
      expect(isSubsequence(letters(markdown), blocks.map(({ text }) => text).join(''))).toBe(true);
    }
  });
});

describe('any reply', () => {
  const options = fc.record({
    dialect: fc.constantFrom(...DIALECTS),
    limit: fc.oneof(fc.integer({ min: 12, max: 200 }), fc.constant(4000)),
    chunkMode: fc.constantFrom('length', 'newline'),
    packParagraphs: fc.boolean(),
    tables: fc.constantFrom('code', 'bullets', 'off'),
    prefix: fc.constantFrom(undefined, '[*bot*]'),
  });

  it('renders as valid parts that fit and show every word in order', async () => {
    await fc.assert(
      fc.property(documents, options, (markdown, chosen) => {
        const parts = renderReply(markdown, chosen);
        expect(parts.flatMap((part) => faultsOf(part, chosen))).toEqual([]);
        // A fence's language is the one word that is not shown.
        const content = markdown.replace(/(```|~~~)[ \t]*[\w+#.-]*(?=\s)/g, '');
        expectAllWords(content, parts.map(({ plain }) => plain).join(''));
      }),
      RUNS,
    );
  });

  it('renders the same whether or not it is simple enough to skip the parser', async () => {
    const line = fc.string({ unit: fc.constantFrom(...'ab é1.,:/!#=+-()"\'\u00a0😀', ...PIECES), maxLength: 8 });
    await fc.assert(
      fc.property(line, options, (rest, chosen) => {
        const simple = { ...chosen, limit: 4000, prefix: chosen.prefix && 'Bot:' };
        expect(renderReply(`a${rest.trimEnd()}`, simple)).toEqual(renderReply(`a${rest.trimEnd()}\n`, simple));
      }),
      RUNS,
    );
  });

  it('streams as the same blocks wherever it is cut, within bounds and with every word', async () => {
    const bounds = fc.record({
      minChars: fc.integer({ min: 0, max: 60 }),
      maxChars: fc.integer({ min: 4, max: 120 }),
      breakPreference: fc.constantFrom('paragraph', 'newline', 'sentence'),
    });
    await fc.assert(
      fc.property(documents, bounds, deltaSizes, (markdown, chosen, sizes) => {
        const blocks = chunk([markdown], chosen);
        expect(chunk(deltasOf(markdown, sizes), chosen)).toEqual(blocks);
        expect(
          blocks.filter(({ text }) => text.length > chosen.maxChars || !text.trim() || !text.isWellFormed()),
        ).toEqual([]);
        blocks.forEach(({ text, end }, index) => {
          const covered = markdown.slice(blocks[index - 1]?.end ?? 0, end);
          expect(isSubsequence(wordsOf(covered), text)).toBe(true);
        });
        expect(wordsOf(markdown.slice(blocks.at(-1)?.end ?? 0))).toBe('');
      }),
      RUNS,
    );
  });

  it('streams code as closed fences of whole lines', async () => {
    const code = fc.array(fc.stringMatching(/^ {0,4}[a-z.*][a-z .*|]{0,15}[a-z]$/), { minLength: 1, maxLength: 40 });
    const breakPreference = fc.constantFrom('paragraph', 'newline', 'sentence');
    const bounds = fc.record({ minChars: fc.nat(60), maxChars: fc.integer({ min: 60, max: 150 }), breakPreference });
    await fc.assert(
      fc.property(code, bounds, deltaSizes, (lines, chosen, sizes) => {
        const markdown = `Here it is.\n\n~~~py\n${lines.join('\n')}\n~~~\nThat is all.`;
        const fences = chunk(deltasOf(markdown, sizes), chosen).flatMap(({ text }) => [
          ...text.matchAll(/^~~~py\n(.*?)\n~~~$/gms),
        ]);
        expect(fences.flatMap(([, body]) => body.split('\n'))).toEqual(lines);
      }),
      RUNS,
    );
  });

  it('is filtered the same wherever it is cut', async () => {
    const replies = fc.string({
      unit: fc.constantFrom(
        ...[
          '<think>',
          '</think>',
          '<THOUGHT>',
          '</thinking>',
          '<th',
          '[[reply_to_current]]',
          '[[ reply_to: 7 ]]',
          '[[',
        ],
        ...[
          'NO_REPLY',
          'no_reply',
          'NO',
          'HEARTBEAT_OK',
          '`',
          '``',
          '\n```\n',
          '\\',
          ' ',
          ' ',
          '\n',
          '\n\n',
          '.',
          'and',
          'a',
        ],
      ),
      maxLength: 16,
    });
    await fc.assert(
      fc.property(replies, deltaSizes, (reply, sizes) => {
        const filter = new ReplyFilter();
        const pieces = [...deltasOf(reply, sizes).map((delta) => filter.push(delta)), filter.end()];
        expect({
          text: pieces.map(({ text }) => text).join(''),
          reasoning: pieces.map(({ reasoning }) => reasoning).join(''),
          silent: filter.silent,
          heartbeatOk: filter.heartbeatOk,
          replyTo: filter.replyTo,
        }).toEqual(filterAsStreamed(reply));
      }),
      { ...RUNS, numRuns: RUNS.numRuns * 5 },
    );
  });

  it('passes the filter unchanged if it has no tag or token', async () => {
    await fc.assert(
      fc.property(documents, (markdown) => {
        expect(filterReply(markdown).text.trimStart()).toBe(markdown.trim());
      }),
      RUNS,
    );
  });
});
