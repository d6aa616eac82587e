import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { migrationChecksums } from './checksums.js';
import { dumpPostgres, restorePostgres } from './postgres-dump.js';
import { dumpRedis, restoreRedis } from './redis-dump.js';
import { buildOf } from './releases.js';
import { dayOf, shiftTimes } from './time-shift.js';

const toJson = (value) => `${JSON.stringify(value, null, 2)}\n`;
const read = ({ fixture }, file) => readFile(join(fixture, file), 'utf8');

/** Saves the stores that a killed release has left, and what it showed of them. */
export async function writeFixture(release, cluster, { startedAt, shown }) {
  const endedAt = Date.now();
  if (dayOf(startedAt) !== dayOf(endedAt)) throw new Error('A recording must lie within one UTC day. Record again.');
  const migrations = migrationChecksums(buildOf(release));
  const files = {
    'recording.json': toJson({ commit: release.commit, startedAt, endedAt, migrations }),
    'shown.json': toJson(shown),
    'postgres.sql': dumpPostgres(cluster.stores.postgres.url),
    'redis.jsonl': await dumpRedis(cluster.redis),
  };
  const local = ['127.0.0.1', cluster.folder, buildOf(release), process.cwd()];
  for (const [file, text] of Object.entries(files)) {
    const found = local.find((value) => text.includes(value));
    if (found) throw new Error(`${file} would hold ${found}, which means nothing on another machine. Leave it out.`);
  }
  await mkdir(release.fixture, { recursive: true });
  for (const [file, text] of Object.entries(files)) await writeFile(join(release.fixture, file), text);
}

export async function readRecording(release) {
  return JSON.parse(await read(release, 'recording.json'));
}

/** Fills empty stores as if the release had been killed just now, and resolves to what it would have shown. */
export async function restoreFixture(release, { redis, postgres }) {
  const [recording, now] = [await readRecording(release), Date.now()];
  const readShifted = async (file) => shiftTimes(await read(release, file), recording, now);
  await restorePostgres(postgres.url, await readShifted('postgres.sql'));
  const connection = redis.inspect();
  await restoreRedis(connection, await readShifted('redis.jsonl')).finally(() => connection.disconnect());
  return JSON.parse(await readShifted('shown.json'));
}
