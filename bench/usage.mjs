import { readdirSync, readFileSync } from 'node:fs';
import { mapValues, sum } from './figures.mjs';

/** Linux reports CPU time in hundredths of a second, whatever the kernel's own tick. */
const MS_PER_TICK = 10;
const STORES = { 'redis-server': 'redis', postgres: 'postgres' };

function readProcess(pid) {
  const [, name, rest] = /^\d+ \((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = rest.split(' ').map(Number);
  const [user, system, endedUser, endedSystem] = fields.slice(11, 15).map((ticks) => ticks * MS_PER_TICK);
  return { pid: Number(pid), name, parent: fields[1], ownMs: user + system, endedChildrenMs: endedUser + endedSystem };
}

function readEach(pids, read) {
  return pids.flatMap((pid) => {
    try {
      return read(pid);
    } catch {
      return []; // It has ended since the listing.
    }
  });
}

function readProcesses() {
  return readEach(
    readdirSync('/proc').filter((entry) => /^\d+$/.test(entry)),
    readProcess,
  );
}

/** The running programs that this process has started, with their descendants, by what they are. */
function readParties() {
  const processes = readProcesses();
  const childrenOf = (pid) => processes.filter(({ parent }) => parent === pid);
  const familyOf = (head) => [head, ...childrenOf(head.pid).flatMap(familyOf)];
  const parties = { product: [], redis: [], postgres: [] };
  for (const child of childrenOf(process.pid)) parties[STORES[child.name] ?? 'product'].push(...familyOf(child));
  return parties;
}

/** The CPU milliseconds that each party has used so far. The fakes are this process. */
export function cpuUsed() {
  const cpuOf = (family) => sum(family.map(({ ownMs, endedChildrenMs }) => ownMs + endedChildrenMs));
  return { ...mapValues(readParties(), cpuOf), fakes: readProcess(process.pid).ownMs };
}

/** The product and its stores together, as PSS, which counts once a page that Postgres's processes share. */
export function memoryUsedMb() {
  const kbOf = (pid) => Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]);
  const pids = Object.values(readParties()).flatMap((family) => family.map(({ pid }) => pid));
  return sum(readEach(pids, kbOf)) / 1024;
}

/** The CPU milliseconds of the programs that this process has run to their end. */
export function cpuOfEndedPrograms() {
  return readProcess(process.pid).endedChildrenMs;
}
