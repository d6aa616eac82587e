// The least that a Chat SDK bot needs to hold a conversation. It takes the cheapest way wherever there is a choice:
// the model's answer is not streamed, and the reply is posted without being rendered.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { createRedisState } from '@chat-adapter/state-redis';
import { createTelegramAdapter } from '@chat-adapter/telegram';
import { generateText } from 'ai';
import { Chat, ConsoleLogger } from 'chat';

const { PORT, REDIS_URL, TELEGRAM_URL, TELEGRAM_TOKEN, TELEGRAM_SECRET, MODEL_URL, MODEL_KEY } = process.env;
/** More messages than any chat of the benchmark reaches. */
const REMEMBERED = 200;

const logger = new ConsoleLogger('error');
const provider = createOpenAICompatible({ name: 'fake', baseURL: MODEL_URL, apiKey: MODEL_KEY });
const model = provider.chatModel('main');
const telegram = createTelegramAdapter({
  apiUrl: TELEGRAM_URL,
  botToken: TELEGRAM_TOKEN,
  secretToken: TELEGRAM_SECRET,
  mode: 'webhook',
  persistThreadHistory: false, // The user's history below is the only one that is read.
  logger,
});
const chat = new Chat({
  userName: 'demo_bot',
  adapters: { telegram },
  state: createRedisState({ url: REDIS_URL, logger }),
  history: { user: { identity: (message) => message.author.userId, maxPerUser: REMEMBERED } },
  concurrency: 'queue', // By default, a message that comes while the last is being answered is dropped.
  logger,
});

chat.onDirectMessage(async (thread, message) => {
  const { user: history } = chat.history;
  const owner = { userKey: message.author.userId };
  await history.append(thread, { role: 'user', text: message.text }, owner);
  const entries = await history.list({ ...owner, limit: REMEMBERED });
  const answer = await generateText({
    model,
    messages: entries.map((entry) => ({ role: entry.role, content: entry.text })),
  });
  await history.append(thread, { role: 'assistant', text: answer.text }, owner);
  await thread.post(answer.text);
});

async function serve(request, response) {
  const { method, url, headers } = request;
  if (method !== 'POST') return response.writeHead(405).end();
  const webhook = new Request(new URL(url, 'http://127.0.0.1'), { method, headers, body: await text(request) });
  const { status } = await chat.webhooks.telegram(webhook);
  response.writeHead(status).end();
}

await chat.initialize();
createServer(serve).listen(Number(PORT), '127.0.0.1');
