import { connectModel, ModelError, type ModelErrorKind } from '@turnlane/agent';
import { findChannel } from '@turnlane/channels';
import {
  type AccountSettings,
  type ChannelAdapter,
  type ChannelHost,
  describeError,
  type Log,
  type ModelSettings,
  type Settings,
} from '@turnlane/contracts';
import type { Finding } from './finding.js';

const TIMEOUT_MS = 20_000;
const GREETING = { system: 'Answer in one word.', messages: [{ role: 'user', text: 'Hello' }], tools: [] } as const;

const MENDS: Partial<Record<ModelErrorKind, (provider: string) => string>> = {
  credentials: (provider) => `Correct models.providers.${provider}.apiKey, or the variable that it comes from.`,
  billing: (provider) => `Add credit to the account at ${provider}.`,
  rate_limit: () => 'Wait, or name another model in model.fallbacks.',
  overloaded: () => 'Wait, or name another model in model.fallbacks.',
};

/** Greets each model that an agent uses, which costs a few tokens. Nothing less shows that key, model and credit work. */
export function checkModels(settings: Settings): Promise<Finding[]> {
  const refs = new Set(settings.agents.flatMap(({ model }) => [model.primary, ...model.fallbacks]));
  return Promise.all([...refs].map((ref) => checkModel(settings.model(ref)!)));
}

async function checkModel(model: ModelSettings): Promise<Finding> {
  const { ref, provider, api } = model;
  const subject = `model ${ref}`;
  if (api === 'echo')
    return { level: 'warning', subject, text: 'It only echoes.', mend: 'Set ANTHROPIC_API_KEY or OPENAI_API_KEY.' };
  try {
    await (await connectModel(model)).respond(GREETING, AbortSignal.timeout(TIMEOUT_MS), () => {});
    return { level: 'ok', subject, text: 'It answers.' };
  } catch (error) {
    const mend =
      (error instanceof ModelError ? MENDS[error.kind]?.(provider) : undefined) ??
      `Check the model's name and models.providers.${provider}.baseUrl, and that this machine can reach it.`;
    return { level: 'problem', subject, text: describeError(error), mend };
  }
}

export async function checkChannels({ accounts }: Settings, log: Log): Promise<Finding[]> {
  // A probe keeps and publishes nothing, so it needs no store.
  const nothing = (): Promise<undefined> => Promise.resolve(undefined);
  const host: ChannelHost = { publish: nothing, recall: nothing, remember: nothing, noteConnected() {}, log };
  return (await Promise.all(accounts.map((account) => checkAccount(account, host)))).flat();
}

async function checkAccount(account: AccountSettings, host: ChannelHost): Promise<Finding | []> {
  const subject = `channel ${account.channel}/${account.accountId}`;
  let adapter: ChannelAdapter | undefined;
  try {
    adapter = await findChannel(account.channel)?.connect(account, host);
    const name = await adapter?.probe?.(AbortSignal.timeout(TIMEOUT_MS));
    return name === undefined ? [] : { level: 'ok', subject, text: `The platform knows it as ${name}.` };
  } catch (error) {
    const mend = `Check the credentials and the address under channels.${account.channel}.`;
    return { level: 'problem', subject, text: describeError(error), mend };
  } finally {
    await adapter?.close?.();
  }
}
