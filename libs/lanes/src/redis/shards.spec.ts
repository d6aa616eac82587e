import { expect, it } from '@jest/globals';
import slotOf from 'cluster-key-slot';
import { Shards } from './shards.js';

it.each([
  [16, 3],
  [16, 4],
  [16, 8],
  [3, 3],
  [60, 6],
  [1000, 10],
  [1024, 7],
])('shares %i shards among %i masters to within one', (count, masters) => {
  const owners = new Shards(count).all.map((shard) => Math.floor((slotOf(shard) * masters) / 16_384));
  const shares = Array.from({ length: masters }, (_, master) => owners.filter((owner) => owner === master).length);
  expect(Math.max(...shares) - Math.min(...shares)).toBeLessThanOrEqual(1);
});

it('never renames a shard, since work in flight is kept under its name', () => {
  expect(new Shards(4).all).toMatchInlineSnapshot(`
   [
     "tl:{1}",
     "tl:{4}",
     "tl:{6}",
     "tl:{7}",
   ]
  `);
});
