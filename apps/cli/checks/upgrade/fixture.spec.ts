import { afterAll, beforeAll, describe } from '@jest/globals';
import { startTestPostgres, startTestRedis } from '@turnlane/testing';
import { CHATS, Deployment } from './deployment.js';
import { restoreFixture } from './fixture.js';
import { itOpensWhole } from './opens-whole.js';
import { RELEASES } from './releases.js';

/** More than any chat of a fixture has had. */
const EARLIER_MESSAGES = 50;

/** A new fake knows no chat, and would give out message ids that the stores have seen. */
function reopenChats(telegram) {
  for (const chat of Object.values(CHATS))
    for (let count = 0; count < EARLIER_MESSAGES; count++) telegram.group(chat, CHATS.openAi, 'never delivered');
}

describe.each(RELEASES)('this build, on a dump of the stores of release $version,', (release) => {
  let deployment, shown;
  beforeAll(async () => {
    const [redis, postgres] = await Promise.all([startTestRedis(), startTestPostgres()]);
    shown = await restoreFixture(release, { redis, postgres }).catch(async (error) => {
      await Promise.all([redis.stop(), postgres.stop()]);
      throw error;
    });
    deployment = await Deployment.start({ redis, postgres, replicas: [['ingress']] });
    reopenChats(deployment.cluster.telegram);
  });
  afterAll(() => deployment?.cluster.stop());

  itOpensWhole(() => ({ deployment, shown }));
});
