import { Cluster, Replica, SERVICES, startTestPostgres } from '@turnlane/testing';
import { timeRepeatedly } from './figures.mjs';
import { cpuOfEndedPrograms } from './usage.mjs';

const USUAL_AGENTS = 10;
const STARTS = 3;
const COMMANDS = ['--version', '--help', 'sessions list'];

function configWith(agents) {
  const ids = Array.from({ length: agents }, (_, index) => `agent-${index}`);
  const match = (index) => ({ channel: 'telegram', peer: { kind: 'direct', id: String(index + 1) } });
  return {
    agents: { entries: Object.fromEntries(ids.map((id, index) => [id, { default: index === 0 }])) },
    bindings: ids.map((agentId, index) => ({ agentId, match: match(index) })),
  };
}

/** Times commands until they exit, and a process with all four services until it is ready. */
export async function timeStartUp({ scale, signal }) {
  const agents = Math.ceil(USUAL_AGENTS * scale);
  const postgres = await startTestPostgres({ skipFsync: false });
  const cluster = await Cluster.start({ postgres, replicas: [SERVICES], config: configWith(agents) });

  async function runCommand(command) {
    const { code, output } = await cluster.cli(...command.split(' '));
    if (code !== 0) throw new Error(`turnlane ${command}: ${output}`);
  }

  const timing = { repeats: STARTS, unit: 'start', cpuMeter: cpuOfEndedPrograms, signal };
  const time = async (command, run) => ({
    name: `turnlane ${command}`,
    agents,
    ...(await timeRepeatedly(run, timing)),
  });

  try {
    const rows = [];
    for (const command of COMMANDS) rows.push(await time(command, () => runCommand(command)));
    const replica = await Replica.create(SERVICES, cluster.variables);
    return [...rows, await time('serve', () => replica.start().finally(() => replica.kill()))];
  } finally {
    await cluster.stop();
  }
}
