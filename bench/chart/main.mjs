import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { drawChart } from './svg.mjs';

const OWN_NAME = 'Turnlane';
/** The scenarios that have a bar for the CPU of a turn, and what each of their rows is called there. */
const TURNS = {
  baseline: () => 'A short reply',
  defaults: () => 'Default settings, traced',
  deltas: ({ units }) => `A reply of ${units} deltas`,
  tools: ({ units }) => `${units} tool calls`,
  groups: ({ units }) => `${units} group messages`,
  commands: ({ name }) => name,
  media: ({ name, units }) => `A ${name} of ${Math.round(units)} KB`,
};

const command = new Command('node bench/chart/main.mjs')
  .description('Draws the chart for the docs from what `npm run bench -- --json` wrote.')
  .argument('<figures>', 'a run of every scenario')
  .argument('[comparison]', 'a run of baseline and latency with --peers, if the first was without')
  .option(
    '--out <file>',
    'where to write it',
    fileURLToPath(new URL('../../docs/images/performance.svg', import.meta.url)),
  )
  .parse();

function readResults(file) {
  const { machine, scenarios } = JSON.parse(readFileSync(file, 'utf8'));
  function rowsOf(scenario) {
    const rows = scenarios?.[scenario]?.filter(({ scale }) => scale === 1);
    if (!rows?.length) throw new Error(`${file} has no figures for ${scenario} at the usual size.`);
    return rows;
  }
  return { machine, rowsOf };
}

function chartOf(figures, comparison = figures) {
  const barsOf = (rows, figure) => rows.map((row) => ({ label: row.name, value: row[figure] }));
  const compare = (scenario, figure) =>
    barsOf(comparison.rowsOf(scenario), figure).map((bar) => ({ ...bar, isPeer: bar.label !== OWN_NAME }));
  const turns = Object.entries(TURNS).flatMap(([scenario, labelOf]) =>
    figures
      .rowsOf(scenario)
      .filter(({ name }) => scenario !== 'baseline' || name === OWN_NAME)
      .map((row) => ({ label: labelOf(row), value: row.cpuMs })),
  );
  const { cpu, cores, node } = figures.machine;
  return {
    title: 'Turnlane beside its peers, the CPU of each kind of turn, and scale-out',
    shelves: [
      [
        { title: 'Throughput', note: 'Turns a second; more is better', bars: compare('baseline', 'turnsPerSecond') },
        { title: 'CPU', note: 'Milliseconds a turn; less is better', bars: compare('baseline', 'cpuMs') },
        { title: 'Latency', note: 'Median milliseconds; less is better', bars: compare('latency', 'p50Ms') },
      ],
      [
        { title: 'CPU by kind of turn', note: 'Milliseconds a turn, in Turnlane and its stores', bars: turns },
        {
          title: 'Scale-out',
          note: "Turns a second, with each runner's concurrency capped",
          bars: barsOf(figures.rowsOf('scale-out'), 'turnsPerSecond'),
        },
      ],
    ],
    footnote: `${cpu}, ${cores} cores, Node ${node}. The platform and the model are fakes, on the same cores.`,
  };
}

try {
  writeFileSync(command.opts().out, drawChart(chartOf(...command.args.map(readResults))));
} catch (error) {
  command.error(error.message);
}
