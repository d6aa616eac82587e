import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Cluster } from '@turnlane/testing';
import { CHUNK_LIMIT, ScriptedModel } from './scripted-model.js';

/** Each chat holds one kind of data. A fixture has these ids in it, so an id must never change. */
export const CHATS = {
  openAi: 10,
  anthropic: 11,
  compacted: 12,
  picture: 13,
  earlier: 14,
  erased: 15,
  takenOver: 16,
  blocked: 17,
  blockedPartWay: 18,
  group: -19,

  openAiRun: 20,
  anthropicRun: 21,
  toolCall: 22,
  begunHook: 23,
  begunTask: 24,
  begunReply: 25,
  waitingReply: 26,
  waitingTurn: 27,
  waitingTask: 28,
  debounced: 29,
  waitingReceipt: 30,

  pending: 90,
  approved: 91,
  owner: 92,
};

const STRANGERS = [CHATS.pending, CHATS.approved, CHATS.owner];
const MODELS = [
  { id: 'main', reasoning: true, input: ['text', 'image'], cost: { input: 3, output: 15, cacheRead: 1 } },
];

/** The configuration file. Both builds read the same one, as they do in a real upgrade. */
const CONFIG = {
  models: { providers: { fake: { models: MODELS }, claude: { models: MODELS } } },
  agents: { defaults: { thinkingDefault: 'low', modelPolicy: { allow: ['claude/main'] } } },
  commands: { allowFrom: { '*': ['*'] } },
  messages: { queue: { mode: 'followup' } },
  plugins: { load: { paths: [fileURLToPath(new URL('witness.mjs', import.meta.url))] } },
  channels: {
    telegram: {
      dmPolicy: 'pairing',
      allowFrom: Object.values(CHATS)
        .filter((chat) => chat > 0 && !STRANGERS.includes(chat))
        .map(String),
      groupPolicy: 'open',
      textChunkLimit: CHUNK_LIMIT,
    },
  },
};

export const sessionKeyOf = (chat) => `agent:main:telegram:default:direct:${chat}`;

/** A cluster with the configuration, plugin and model that all the upgrade checks use. */
export class Deployment {
  constructor(cluster) {
    this.cluster = cluster;
    this.script = new ScriptedModel(cluster.model);
  }

  static async start(options) {
    return new Deployment(await Cluster.start({ ...options, config: CONFIG }));
  }

  /** Calls the operator API, and resolves to the body of a success. */
  async api(method, path, body) {
    const response = await this.cluster.operator(method, path, body);
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }

  /** The calls of the witness plugin so far, from all processes. */
  journal() {
    const file = join(this.cluster.folder, 'journal');
    return existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : [];
  }

  /** Says something in a chat, and resolves to the request that the model got for it. */
  async promptFor(chat, text) {
    await this.cluster.ask(chat, text);
    return this.cluster.model.requests.findLast(({ lastUserText }) => lastUserText.endsWith(text));
  }
}
