import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it } from '@jest/globals';

const MAIN = fileURLToPath(new URL('../dist/main.js', import.meta.url));

it('keeps every promise through a short run of faults', () => {
  const size = ['--seed', '1', '--messages', '600', '--duration', '3', '--together', '--patience', '40'];
  const faults = ['kill-agent-runner', 'kill-redis', 'cut-postgres', 'freeze', 'model-resets', 'platform-throttles'];
  const args = [MAIN, ...size, '--faults', String(faults.length), '--only', ...faults];
  // The harness gets none of the test run's variables, so that it starts stores of its own as it does for a user.
  const env = { PATH: process.env.PATH };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8', timeout: 180_000 });

  expect(stdout + stderr).toContain('PASSED with --seed 1: 600 messages, 6 faults');
  expect(status).toBe(0);
});
