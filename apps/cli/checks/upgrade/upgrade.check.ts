import { afterAll, beforeAll, describe } from '@jest/globals';
import { fillStores, startRelease } from './fill-stores.js';
import { writeFixture } from './fixture.js';
import { itOpensWhole } from './opens-whole.js';
import { RELEASES } from './releases.js';

describe.each(RELEASES)('this build, on the stores of a killed release $version,', (release) => {
  let deployment, shown;
  beforeAll(async () => {
    deployment = await startRelease(release);
    const { cluster } = deployment;
    const startedAt = Date.now();
    shown = await fillStores(deployment);
    if (process.env.TURNLANE_RECORD_FIXTURES === 'true') await writeFixture(release, cluster, { startedAt, shown });
    await cluster.migrate();
    await cluster.addReplica(['ingress']);
  }, 180_000);
  afterAll(() => deployment?.cluster.stop());

  itOpensWhole(() => ({ deployment, shown }));
});
