/** The roll of live processes names hosts and process ids, and is gone five seconds after they are. */
const LEFT_OUT = ['tl:replicas'];

const pairsIn = (list) => list.flatMap((item, index) => (index % 2 === 0 ? [[item, list[index + 1]]] : []));

/** For each type of key, the commands that make it again. */
const COMMANDS = {
  string: async (redis, key) => [['SET', key, await redis.get(key)]],
  list: async (redis, key) => [['RPUSH', key, ...(await redis.lrange(key, 0, -1))]],
  set: async (redis, key) => [['SADD', key, ...(await redis.smembers(key)).sort()]],
  hash: async (redis, key) => Object.entries(await redis.hgetall(key)).map((field) => ['HSET', key, ...field]),
  async zset(redis, key) {
    const members = pairsIn((await redis.zrange(key, 0, -1, 'WITHSCORES')).flat());
    return members.map(([member, score]) => ['ZADD', key, String(score), member]);
  },
  async stream(redis, key) {
    const fieldsOf = (reply) => (Array.isArray(reply) ? Object.fromEntries(pairsIn(reply)) : reply);
    const entries = (await redis.xrange(key, '-', '+')).map(([id, fields]) => ['XADD', key, id, ...fields]);
    const groups = (await redis.xinfo('GROUPS', key)).map(fieldsOf);
    return [
      ...entries,
      ...groups.map((group) => ['XGROUP', 'CREATE', key, group.name, group['last-delivered-id'], 'MKSTREAM']),
    ];
  },
};

/** A line of JSON for each command that is needed to make Redis's contents again. */
export async function dumpRedis(redis) {
  const commands = [];
  for (const key of (await redis.keys('*')).filter((key) => !LEFT_OUT.includes(key)).sort()) {
    const [type, lifetimeMs] = await Promise.all([redis.type(key), redis.pttl(key)]);
    if (type === 'none') continue; // It has expired since it was listed.
    commands.push(...(await COMMANDS[type](redis, key)));
    if (lifetimeMs >= 0) commands.push(['PEXPIRE', key, String(lifetimeMs)]);
  }
  return commands.map((command) => `${JSON.stringify(command)}\n`).join('');
}

export async function restoreRedis(redis, dump) {
  const lines = dump.trimEnd().split('\n');
  await Promise.all(lines.map((line) => redis.call(...JSON.parse(line))));
}
