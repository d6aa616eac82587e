import { setImmediate } from 'node:timers/promises';
import { BlockChunker, filterReply, renderReply, ReplyFilter } from '@turnlane/text';
import { costOf } from './figures.mjs';

const USUAL_CHARS = 100_000;
const DIALECTS = ['slack', 'discord', 'whatsapp', 'signal', 'teams', 'markdown', 'plain'];
const DELTA_CHARS = 16;

const SENTENCE = 'The **worker** reads each entry in order, calls `commit()` and then *waits* for the next one. ';
const PARAGRAPH = `${SENTENCE}See [the guide](https://example.com/guide) for what happens when a replica dies. ${SENTENCE}\n\n`;
const ANSWER = `## Plan\n\n${PARAGRAPH}1. Install it with \`npm ci\`.\n2. Start **Redis** and Postgres.\n3. Send a message.\n\n\`\`\`sh\nnpm start -- --config turnlane.json5\ncurl localhost:8080/healthz\n\`\`\`\n\n> Restarts are safe at any time.\n\n${SENTENCE}`;

const fill = (unit, size) => unit.repeat(Math.ceil(size / unit.length));
const INPUTS = {
  prose: (size) => fill(PARAGRAPH, size),
  'one long line': (size) => fill(SENTENCE, size),
  'one long word': (size) => fill('春😀a', size),
  'deep quotes and lists': (size) => `${fill('> - ', size)}end`,
  'nested lists': (size) =>
    fill(Array.from({ length: 40 }, (_, depth) => `${'  '.repeat(depth)}- item\n`).join(''), size),
  code: (size) => `\`\`\`js\n${fill('  if (a < b && c > d) run("*x*");\n', size)}\`\`\``,
  table: (size) => `| Name | State |\n| - | - |\n${fill('| pipeline-worker | **ready** since noon |\n', size)}`,
  'nested emphasis': (size) => `${fill('*a **b ', size / 2)}c${fill(' b** a*', size / 2)}`,
  'unclosed emphasis': (size) => fill('*a _b ~~c ', size),
  'nested brackets': (size) => `${fill('![', size / 3)}a${fill('](b)', (size * 2) / 3)}`,
  'unclosed brackets': (size) => fill('[a](<b [[ ', size),
  'backticks and tags': (size) => fill('`a <think> `` b ', size),
};

const render = (text, dialect = 'telegram') =>
  renderReply(text, { dialect, limit: 4000, chunkMode: 'length', packParagraphs: true, tables: 'code' });

function stream(text) {
  const filter = new ReplyFilter();
  const chunker = new BlockChunker({ minChars: 800, maxChars: 1200, breakPreference: 'paragraph' });
  for (let at = 0; at < text.length; at += DELTA_CHARS)
    chunker.push(filter.push(text.slice(at, at + DELTA_CHARS)).text);
  chunker.push(filter.end().text);
  chunker.flush();
}

/** The best of three rounds, in CPU milliseconds a call. */
function cpuMs(calls, work) {
  const rounds = Array.from({ length: 3 }, () => {
    const start = process.cpuUsage();
    for (let call = 0; call < calls; call++) work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / calls;
  });
  return Math.min(...rounds);
}

/** Times filtering, rendering and chunking, in this process. */
export async function timeText({ scale, signal }) {
  const reply = (name, text) => ({ name, work: [1, 'reply'], calls: 5000, run: () => render(filterReply(text).text) });
  const long = (name, input, run) => {
    const text = input(USUAL_CHARS * scale);
    return { name, work: [text.length / 100_000, '100 KB'], calls: Math.ceil(2 / scale), run: () => run(text) };
  };
  const cases = [
    reply('a short reply with no markup', 'Sure, see you at 9:30!'),
    reply(`a reply of ${ANSWER.length} characters`, ANSWER),
    ...Object.entries(INPUTS).map(([name, input]) => long(`render ${name}`, input, render)),
    ...DIALECTS.map((dialect) => long(`render prose for ${dialect}`, INPUTS.prose, (text) => render(text, dialect))),
    ...Object.entries(INPUTS).map(([name, input]) => long(`stream ${name}`, input, stream)),
  ];

  const rows = [];
  for (const { name, work, calls, run } of cases) {
    await setImmediate(); // Lets an interruption be heard.
    signal.throwIfAborted();
    rows.push({ name, ...costOf(cpuMs(calls, run), work) });
  }
  return rows;
}
