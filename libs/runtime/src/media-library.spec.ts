import 'reflect-metadata';
import { afterAll, expect, it } from '@jest/globals';
import { Database, Store } from '@turnlane/store';
import { FakeBucket, sampleSettings, createTestDatabase } from '@turnlane/testing';
import type { LiveSettings } from './config/live-settings.js';
import { MediaLibrary } from './media-library.js';

const [postgres, bucket] = await Promise.all([createTestDatabase(), FakeBucket.start()]);
const database = await Database.connect(postgres.url, () => {});

afterAll(async () => {
  await database.close();
  await Promise.all([postgres.stop(), bucket.stop()]);
});

it.each([
  ['Postgres', {}, 0],
  ['a bucket', { s3: bucket.settings }, 1],
])('keeps a file in %s until it expires', async (_, media, objectsLeft) => {
  const library = new MediaLibrary(new Store(database).media, { current: sampleSettings({ media }) } as LiveSettings);
  const keep = () => library.keep({ name: 'a.bin', mimeType: 'x/y', bytes: Uint8Array.of(0, 255) }, 'session');
  const [old, recent] = [await keep(), await keep()];
  await database.pool.query(`UPDATE media SET expires_at = expires_at - interval '168 hours' WHERE id = $1`, [old.id]);
  expect(await library.bytesOf(old.id)).toBeUndefined();

  await library.deleteExpired();
  expect((await database.pool.query('SELECT FROM media WHERE id = $1', [old.id])).rowCount).toBe(0);
  expect(bucket.objects.size).toBe(objectsLeft);
  expect([...(await library.bytesOf(recent.id))!]).toEqual([0, 255]);
});
