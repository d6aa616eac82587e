import { Cluster, SERVICES } from '@turnlane/testing';
import { timeRepeatedly } from './figures.mjs';
import { cpuUsed } from './usage.mjs';

const USUAL_SESSIONS = 10_000;
const MESSAGES_A_SESSION = 10;
const REQUESTS = 15;

const key = (sql) => `'agent:main:telegram:default:direct:' || ${sql}`;
const BODY = `json_build_object('runId', md5(n::text), 'consumed', json_build_array(md5(n::text)),
  'sources', json_build_array(json_build_object('channel', 'telegram', 'messageId', seq::text, 'sender', 'Ada')),
  'messages', '[{"role":"user","text":"[Telegram Ada] When does the shop open?"},{"role":"assistant","text":"At nine."}]'::json,
  'ending', '{"outcome":"answered","durationMs":900}'::json)`;

function seedFor(sessions) {
  const messages = sessions * MESSAGES_A_SESSION;
  // Message n is in chat n % sessions. As on Telegram, each chat numbers its own, so an id matches a row in every chat.
  const eachMessage = `FROM generate_series(0, ${messages - 1}) n,
  LATERAL (SELECT n % ${sessions} + 1 AS chat, n / ${sessions} AS seq, now() - (${messages} - n) * interval '1 s' AS at) m`;
  return {
    sessions: `INSERT INTO sessions (id, key, length, last_route, last_message_at, last_run_ended_at, created_at)
    SELECT chat, ${key('chat')}, ${MESSAGES_A_SESSION},
      jsonb_build_object('channel', 'telegram', 'accountId', 'default', 'chatType', 'direct', 'conversationId', chat::text),
      at, at, now() - interval '30 days'
    FROM generate_series(1, ${sessions}) chat, LATERAL (SELECT now() - chat * 7919 % ${sessions} * interval '1 s' AS at) t`,
    steps: `INSERT INTO steps SELECT chat, seq, ${BODY}, 'fake/main', 900, 40, 0, 0, at, true ${eachMessage}`,
    answers: `INSERT INTO answers SELECT md5(n::text), 'telegram', 'default', chat, seq, chat, ${key('chat')}, NULL, at, at, at, at, at
    ${eachMessage}`,
    decisions: `INSERT INTO decisions (entry_id, reason, channel, account_id, conversation_id, message_id, sender_id, session_key, at)
    SELECT md5(n::text), 'duplicate', 'telegram', 'default', chat, seq, chat, ${key('chat')}, at
    ${eachMessage} WHERE n % 5 = 0`,
    // As housekeeping leaves it: each past day summed by session.
    usage: `INSERT INTO model_calls (at, agent_id, model, session_key, sender, calls, input, output, reasoning, cached)
    SELECT min(steps.created_at), 'main', model, key, 'telegram:' || session_id, count(*), sum(input_tokens), sum(output_tokens), 0, 0
    FROM steps JOIN sessions ON id = session_id GROUP BY steps.created_at::date, model, key, session_id`,
    statistics: 'VACUUM ANALYZE',
  };
}

function pathsFor(sessions) {
  const chat = Math.ceil(sessions / 2);
  const session = `agent:main:telegram:default:direct:${chat}`;
  return {
    sessions: 'sessions',
    'sessions, a middle page': `sessions?cursor=${Date.now() - chat * 1000}-1`,
    'sessions, a search': `sessions?search=direct:${chat}`,
    'sessions, a vain search': 'sessions?search=nothing',
    transcript: `sessions/${session}/transcript`,
    'why, a message': 'why?q=7',
    'why, a chat': `why?q=telegram:${chat}`,
    'why, a session': `why?q=${session}`,
    'why, in vain': 'why?q=nothing',
    decisions: 'decisions',
    'decisions, a session': `decisions?session=${session}`,
    'decisions, a message': 'decisions?message=7',
    usage: 'usage',
    status: 'status',
  };
}

function cpuOfCluster() {
  const { product, redis, postgres } = cpuUsed();
  return product + redis + postgres;
}

/** Times the operator API, one request at a time, on a database that is filled directly. */
export async function timeOperatorApi({ scale, signal }) {
  const sessions = Math.ceil(USUAL_SESSIONS * scale);
  const cluster = await Cluster.start({ replicas: [SERVICES] });

  async function get(path) {
    const response = await cluster.operator('GET', path);
    const body = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${body}`);
  }

  try {
    for (const sql of Object.values(seedFor(sessions))) {
      signal.throwIfAborted();
      await cluster.query(sql);
    }
    const timing = { repeats: REQUESTS, unit: 'request', cpuMeter: cpuOfCluster, signal };
    const rows = [];
    for (const [name, path] of Object.entries(pathsFor(sessions)))
      rows.push({ name, sessions, ...(await timeRepeatedly(() => get(path), timing)) });
    return rows;
  } finally {
    await cluster.stop();
  }
}
