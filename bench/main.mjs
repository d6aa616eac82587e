import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { runTrial } from './driver.mjs';
import { mapValues, mediansOf, round, withGrowth } from './figures.mjs';
import { timeOperatorApi } from './operator.mjs';
import { installPeers, PEERS } from './peers/index.mjs';
import { trialsAt } from './scenarios.mjs';
import { timeStartUp } from './start-up.mjs';
import { timeText } from './text.mjs';
import { TURNLANE } from './turnlane.mjs';

async function timeTurns(scenario, options) {
  const rows = [];
  for (const trial of trialsAt(options.scale)[scenario])
    for (const system of [TURNLANE, ...(trial.hasPeers ? options.peers : [])])
      rows.push(...(await runTrial(system, trial, options)));
  return rows;
}

/** Each runs once, at one scale, and resolves to its rows of figures. */
const SCENARIOS = {
  ...mapValues(trialsAt(1), (_, scenario) => (options) => timeTurns(scenario, options)),
  'start-up': timeStartUp,
  operator: timeOperatorApi,
  text: timeText,
};

function parseScales(text) {
  const scales = text.split(',').map(Number);
  if (scales.every((scale) => scale > 0 && scale <= 10)) return scales;
  throw new InvalidArgumentError('Give numbers above 0, and of 10 at most, such as 1,10.');
}

function parseRuns(text) {
  if (/^\d*[13579]$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give an odd number, so that one run is the median.');
}

const command = new Command('npm run bench --')
  .description('Times the built product in real processes, on a durable Redis and Postgres, between fakes.')
  .addArgument(new Argument('[scenario...]', 'by default, all').choices(Object.keys(SCENARIOS)))
  .option('--scale <n,...>', 'times the usual size', parseScales, [1])
  .option('--runs <n>', 'report the medians of this many runs', parseRuns, 1)
  .addOption(new Option('--peers <name...>', 'also run these in baseline and latency').choices(Object.keys(PEERS)))
  .option('--split', 'run each service in a process of its own')
  .option('--json <file>', 'also write the figures there', (file) => resolve(file))
  .option('--profile <folder>', "write a CPU profile of each of Turnlane's processes there", (folder) =>
    resolve(folder),
  )
  .parse();
const { scale: scales, runs, peers = [], split = false, json, profile } = command.opts();

const interrupted = new AbortController();
const options = { split, profile, peers: peers.map((peer) => PEERS[peer]), signal: interrupted.signal };
const machine = { cpu: cpus()[0].model, cores: availableParallelism(), node: process.version };
const scenarios = {};

async function measure(scenario) {
  const rows = [];
  for (let run = 1; run <= runs; run++) {
    for (const scale of scales) {
      console.error(`${scenario} at ${scale}x, run ${run} of ${runs}…`);
      for (const row of await SCENARIOS[scenario]({ ...options, scale })) rows.push({ name: row.name, scale, ...row });
    }
  }
  return withGrowth(mediansOf(rows)).map((row) =>
    mapValues(row, (value) => (typeof value === 'number' ? round(value) : value)),
  );
}

function save() {
  if (json) writeFileSync(json, `${JSON.stringify({ machine, split, runs, scenarios }, null, 2)}\n`);
}

try {
  save(); // A file that cannot be written is better found out now.
  if (peers.length > 0) await installPeers();
} catch (error) {
  command.error(error.message);
}
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interrupted.abort(new Error('Interrupted.')));

for (const scenario of command.args.length > 0 ? command.args : Object.keys(SCENARIOS)) {
  if (interrupted.signal.aborted) break;
  try {
    const rows = (scenarios[scenario] = await measure(scenario));
    console.log(scenario);
    console.table(Object.fromEntries(rows.map(({ name, scale, ...figures }) => [`${name}, ${scale}x`, figures])));
    save();
  } catch (error) {
    console.error(`${scenario} failed: ${error.message}`);
    process.exitCode = 1;
  }
}
