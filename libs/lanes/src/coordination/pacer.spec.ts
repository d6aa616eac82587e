import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { startTestRedis } from '@turnlane/testing';
import { Redis } from 'ioredis';
import { Pacer } from './pacer.js';
import { Shards } from '../redis/shards.js';

let server, redis, pacer;
beforeAll(async () => {
  server = await startTestRedis();
  redis = new Redis(server.url);
  pacer = new Pacer({ redis, shards: new Shards(4) });
});
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

const hourly = (name, messages) => ({ name, rate: messages && { messages, perSeconds: 3600 } });

/** For each chat in turn: the hours to wait, and whether the send is booked. */
async function book(account, chats) {
  const bookings = await Promise.all(chats.map((chat) => pacer.book(account, chat)));
  return bookings.map(
    ({ waitMs, isBooked }) => `${Math.round(waitMs / 3_600_000)} ${isBooked ? 'booked' : 'ask again'}`,
  );
}

describe('the pacer', () => {
  it("lets a chat over its own limit use none of its account's", async () => {
    const [busy, quiet] = [hourly('busy', 2), hourly('quiet', 2)];
    const bookings = await book(hourly('a', 3), [busy, busy, busy, busy, quiet]);
    expect(bookings).toEqual(['0 booked', '0 booked', '1 ask again', '1 ask again', '0 booked']);
  });

  it("gives out an account's later times in turn", async () => {
    const bookings = await book(hourly('b', 2), Array(5).fill(hourly('unlimited')));
    expect(bookings).toEqual(['0 booked', '0 booked', '1 booked', '1 booked', '2 booked']);
  });

  it('leaves no key that does not expire', async () => {
    await book(hourly('c', 1), [hourly('chat', 1)]);
    const keys = await redis.keys('*:pace:c*');
    expect(await Promise.all(keys.map(async (key) => (await redis.pttl(key)) > 0))).toEqual([true, true]);
  });
});
