import { execFileSync } from 'node:child_process';
import pg from 'pg';

/** Plain SQL with a line for each row. Comments and psql's commands are left out, since they differ in every dump. */
export function dumpPostgres(url) {
  const args = ['--no-owner', '--no-privileges', '--rows-per-insert=1000', url];
  return execFileSync('pg_dump', args, { encoding: 'utf8', env: { ...process.env, PGTZ: 'UTC' } })
    .replace(/^(--|\\(un)?restrict ).*\n/gm, '')
    .replace(/;\n{3,}/g, ';\n\n')
    .trim()
    .concat('\n');
}

export async function restorePostgres(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}
