import { describe, expect, it } from '@jest/globals';
import { parseTelegramHtml } from '@turnlane/testing';
import { renderReply } from './render-reply.js';

const DEFAULTS = { dialect: 'telegram', limit: 4000, chunkMode: 'length', packParagraphs: true, tables: 'code' };
const render = (markdown, options = {}) => renderReply(markdown, { ...DEFAULTS, ...options });
const texts = (markdown, options = {}) => render(markdown, options).map(({ text }) => text);
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

describe('dialects', () => {
  const SAMPLE =
    '# Plan\n\n**a** *b* ~~c~~ `d` [e](https://x.io/?p&q)\n\n- one\n\n  7. two\n\n> said\n\n```js\nf<g\n```';

  it.each([
    [
      'telegram',
      '<b>Plan</b>\n\n<b>a</b> <i>b</i> <s>c</s> <code>d</code> <a href="https://x.io/?p&amp;q">e</a>\n\n• one\n\n  7. two\n\n<blockquote>said</blockquote>\n\n<pre><code class="language-js">f&lt;g</code></pre>',
    ],
    ['slack', '*Plan*\n\n*a* _b_ ~c~ `d` <https://x.io/?p&amp;q|e>\n\n• one\n\n  7. two\n\n> said\n\n```\nf&lt;g\n```'],
    ['whatsapp', '*Plan*\n\n*a* _b_ ~c~ `d` e (https://x.io/?p&q)\n\n• one\n\n  7. two\n\n> said\n\n```\nf<g\n```'],
    [
      'discord',
      '# Plan\n\n**a** _b_ ~~c~~ `d` [e](https://x.io/?p&q)\n\n- one\n\n  7. two\n\n> said\n\n```js\nf<g\n```',
    ],
    [
      'teams',
      '**Plan**\n\n**a** _b_ ~~c~~ `d` [e](https://x.io/?p&q)\n\n• one\n\n  7. two\n\n> said\n\n```js\nf<g\n```',
    ],
    ['markdown', SAMPLE],
  ])('writes %s, with a plain form beside it', (dialect, text) => {
    const plain = 'Plan\n\na b c d e (https://x.io/?p&q)\n\n• one\n\n  7. two\n\n> said\n\nf<g';
    expect(render(SAMPLE, { dialect })).toEqual([{ text, plain }]);
  });

  it('gives Signal its styles as ranges', () => {
    expect(render('> 😀 **a**\n> `b`', { dialect: 'signal' })).toEqual([
      {
        text: '> 😀 a\n> b',
        plain: '> 😀 a\n> b',
        styles: [
          { start: 5, length: 1, style: 'BOLD' },
          { start: 9, length: 1, style: 'MONOSPACE' },
        ],
      },
    ]);
  });

  it.each([
    ['telegram', '<b>x</b> &amp;lt; [me](tg://user?id=1)', '&lt;b&gt;x&lt;/b&gt; &amp;lt; me (tg://user?id=1)'],
    ['telegram', '[a](https://x.io/"b)', '<a href="https://x.io/%22b">a</a>'],
    ['telegram', '[app](http://localhost:3000)', 'app (http://localhost:3000)'],
    ['slack', '<!channel> `<!here>` [x](!everyone)', '&lt;!channel&gt; `&lt;!here&gt;` x (!everyone)'],
    ['slack', '[a><!here](https://x.io/|b)', '<https://x.io/%7Cb|a&gt;&lt;!here>'],
    ['slack', 'un**believ**able snake_case_name 2 * 3 * 4', 'unbelievable snake_case_name 2 * 3 * 4'],
    ['whatsapp', '\\*not bold\\*', '\u00ad*not bold*'],
    ['whatsapp', '**one\ntwo**', '*one*\n*two*'],
    ['discord', '@everyone <@&123456789012345678>', '@\u200beveryone \\<@\u200b&123456789012345678>'],
    ['discord', '||x|| \\_\\_y\\_\\_\n-# z', '\\|\\|x\\|\\| \\_\\_y\\_\\_\n\\-# z'],
    ['discord', '````\n```\n````', '```\n``\u200b`\n```'],
    ['teams', '<at>All</at>\nhi', '&lt;at>All&lt;/at>  \nhi'],
    ['markdown', '<img src=x> [a](javascript:b)', '\\<img src=x> a (javascript:b)'],
    ['markdown', '![chart](https://x.io/a.png)', '[chart](https://x.io/a.png)'],
    ['markdown', '[a]\n\n[a]: javascript:b', '\\[a\\]\n\n\\[a\\]: javascript:b'],
  ])('keeps text as text in %s: %j', (dialect, markdown, text) => {
    expect(texts(markdown, { dialect })).toEqual([text]);
  });
});

describe('what the model wrote', () => {
  it.each([
    ['link definitions', 'See [docs][1].\n\n[1]: https://x.io/docs', 'See [docs][1].\n\n[1]: https://x.io/docs'],
    ['footnotes', 'True[^1]\n\n[^1]: Mostly', 'True[^1]\n\n[^1]: Mostly'],
    ['images and titles', '![cat](https://x.io/c.png "Tom")', 'cat (https://x.io/c.png) "Tom"'],
    ['list numbers', '3. a\n9) b\n\n42.', '3. a\n9) b\n\n42.'],
    ['addresses that look like emphasis', 'https://x.io/__init__.py', 'https://x.io/__init__.py'],
    ['words after a fence', '```sh title=run.sh\nls\n```', 'title=run.sh\nls'],
    ['cells beyond the header', '| a |\n| - |\n| `x|y` | z |', 'a\n-------\nx|y | z'],
    ['a reply that is only markup', '#', '#'],
    ['quotes in quotes', '> a\n>> b', '> a\n> > b'],
  ])('is kept: %s', (_, markdown, text) => {
    expect(texts(markdown, { dialect: 'plain' })).toEqual([text]);
  });

  it.each([
    ['quotes', `${'>'.repeat(20_000)} core`],
    ['lists', `${'- '.repeat(10_000)}core`],
    ['emphasis', `${'*a **b '.repeat(3000)}core${' b** a*'.repeat(3000)}`],
    ['images', `${'!['.repeat(5000)}core${'](u)'.repeat(5000)}`],
  ])('survives %s nested thousands deep', (_, nested) => {
    expect(texts(`${nested}\n\nafter`).join('')).toMatch(/core.*after$/s);
  });

  it('makes no message of white space', () => {
    expect(render(' \n', { prefix: '[bot]' })).toEqual([]);
  });
});

describe('tables', () => {
  const TABLE = '| Name | Qty |\n| --- | --: |\n| 春茶 | 2 |\n| **fig** | 10 |';

  it.each([
    ['code', '<pre>Name | Qty\n-----+----\n春茶 |   2\nfig  |  10</pre>'],
    ['bullets', '• Name: 春茶\n  Qty: 2\n• Name: <b>fig</b>\n  Qty: 10'],
    ['off', '| Name | Qty |\n| --- | --: |\n| 春茶 | 2 |\n| <b>fig</b> | 10 |'],
  ])('are shown as %s', (tables, text) => {
    expect(texts(TABLE, { tables })).toEqual([text]);
  });

  it.each(['code', 'bullets', 'off'])('move whole to the next part as %s', (tables) => {
    const table = `| A | B |\n| - | - |\n${lines(10, (row) => `| a${row} | b${row} |`)}`;
    const prose = 'word '.repeat(790).trim();
    expect(texts(`${prose}\n\n${table}`, { tables })).toEqual([prose, ...texts(table, { tables })]);
  });

  it('are cut between rows under a repeated header', () => {
    const table = `| A |\n| --- |\n${lines(4, (row) => `| row ${row} |`)}`;
    expect(texts(table, { dialect: 'markdown', tables: 'off', limit: 36 })).toEqual([
      '| A |\n| --- |\n| row 0 |\n| row 1 |',
      '| A |\n| --- |\n| row 2 |\n| row 3 |',
    ]);
  });
});

describe('splitting', () => {
  it('cuts at the last line break, else the last space, and reopens emphasis', () => {
    expect(texts('a b\n**cc dd ee ff gg**', { limit: 11 })).toEqual(['a b', '<b>cc dd ee ff</b>', '<b>gg</b>']);
    expect(texts('a b\n**cc dd ee ff gg**', { limit: 12, dialect: 'discord' })).toEqual([
      'a b',
      '**cc dd ee**',
      '**ff gg**',
    ]);
  });

  it('reopens a long code block, with every line whole and indented', () => {
    const code = lines(300, () => '    x = a < b and c & d');
    const parts = texts(`\`\`\`python\n${code}\n\`\`\``).map(parseTelegramHtml);
    expect(parts.map(({ text }) => text).join('\n')).toBe(code);
    expect(parts.map(({ entities }) => entities)).toEqual(
      parts.map(({ text }) => [{ type: 'pre', offset: 0, length: text.length, language: 'python' }]),
    );
    expect(parts).toHaveLength(2);
  });

  it.each(['length', 'newline'])('keeps a code block that fits whole in %s mode', (chunkMode) => {
    expect(texts('Some words here\n```\na\n\nb\nc\n```', { dialect: 'discord', limit: 28, chunkMode })).toEqual([
      'Some words here',
      '```\na\n\nb\nc\n```',
    ]);
  });

  it('moves a link whole, and shows one that fits nowhere as text', () => {
    expect(texts('Please read [the guide](https://x.io)', { limit: 26 })).toEqual([
      'Please read',
      '<a href="https://x.io">the guide</a>',
    ]);
    expect(texts('[guide](https://x.io/abcdef)', { limit: 21 })).toEqual(['guide', '(https://x.io/abcdef)']);
  });

  it.each([
    [`${'a'.repeat(3999)}😀${'b'.repeat(50)}`, ['a'.repeat(3999), `😀${'b'.repeat(50)}`]],
    ['😀'.repeat(2500), ['😀'.repeat(2000), '😀'.repeat(500)]],
  ])('never cuts an emoji (%#)', (markdown, parts) => {
    expect(texts(markdown)).toEqual(parts);
  });

  it('packs whole paragraphs in newline mode, or sends one a message', () => {
    const markdown = 'one\n\ntwo\n\nthree\nfour\n\na long one that is cut';
    const options = { chunkMode: 'newline', limit: 16 };
    expect(texts(markdown, options)).toEqual(['one\n\ntwo', 'three\nfour', 'a long one that', 'is cut']);
    expect(texts('one\n\ntwo\n2', { ...options, packParagraphs: false })).toEqual(['one', 'two\n2']);
  });

  it('stays within the entities that Telegram shows', () => {
    const counts = texts('**a** '.repeat(250)).map((text) => parseTelegramHtml(text).entities.length);
    expect(counts).toEqual([100, 100, 50]);
  });

  it('counts bytes for Signal', () => {
    expect(texts('春'.repeat(700), { dialect: 'signal' })).toEqual(['春'.repeat(666), '春'.repeat(34)]);
  });

  it('ends even when the limit leaves no room for markup', () => {
    expect(texts('```\nab\n```', { dialect: 'slack', limit: 2 })).toEqual(['a', 'b']);
  });
});

describe('a prefix', () => {
  it('is literal, goes once, and counts toward the limit', () => {
    expect(texts('one two three', { prefix: '<*b*>', limit: 10 })).toEqual(['&lt;*b*&gt; one', 'two three']);
  });

  it('leaves a fence at the start of its line', () => {
    expect(texts('```\na\n```', { prefix: 'Bot:', dialect: 'slack' })).toEqual(['Bot: \n```\na\n```']);
  });

  it.each([
    ['```\none\ntwo\n```', '<pre>one\ntwo</pre>', 8],
    ['| a |\n| - |\n| b |\n| c |', '<pre>a\n-\nb\nc</pre>', 11],
  ])('goes alone rather than part %j, which fits in a message', (block, whole, limit) => {
    for (const chunkMode of ['length', 'newline'])
      expect(texts(block, { prefix: 'Bot:', limit, chunkMode })).toEqual(['Bot:', whole]);
  });

  it('is not sent alone before anything else', () => {
    expect(texts('abcdefghij', { prefix: 'Bot:', limit: 10 })).toEqual(['Bot: abcde', 'fghij']);
  });
});
