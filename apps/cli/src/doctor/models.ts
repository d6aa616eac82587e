import { connectModel, type Model, ModelError, type ModelErrorKind, type ModelRequest } from '@turnlane/agent';
import { describeError, type ModelSettings, type Settings, type ToolMessage } from '@turnlane/contracts';
import type { Finding } from './finding.js';

/** For two calls, to a model that may think first or have to be loaded. */
const TIMEOUT_MS = 60_000;

const QUESTION: ModelRequest = {
  system: 'Call the tool once, and then answer in one word.',
  messages: [{ role: 'user', text: 'Use the tool get_word, and tell me the word.' }],
  tools: [{ name: 'get_word', description: 'Returns the word.', parameters: { type: 'object', properties: {} } }],
};

const MENDS: Partial<Record<ModelErrorKind, (provider: string) => string>> = {
  credentials: (provider) => `Correct models.providers.${provider}.apiKey, or the variable that it comes from.`,
  billing: (provider) => `Add credit to the account at ${provider}.`,
  rate_limit: () => 'Wait, or name another model in model.fallbacks.',
  overloaded: () => 'Wait, or name another model in model.fallbacks.',
};

/**
 * Has each model that an agent uses call a tool and read its result, which costs a few tokens. Nothing less shows that
 * the key, the credit and the API work for a real turn.
 */
export function checkModels(settings: Settings, variables: NodeJS.ProcessEnv): Promise<Finding[]> {
  const refs = new Set(settings.agents.flatMap(({ model }) => [model.primary, ...model.fallbacks]));
  return Promise.all([...refs].map((ref) => checkModel(settings.model(ref)!, variables)));
}

async function checkModel(model: ModelSettings, variables: NodeJS.ProcessEnv): Promise<Finding> {
  const { ref, provider, api } = model;
  const subject = `model ${ref}`;
  if (api === 'echo')
    return { level: 'warning', subject, text: 'It only echoes.', mend: "Set a provider's key, and TURNLANE_MODEL." };
  try {
    const warnings: string[] = [];
    const client = await connectModel(model, { variables, onWarning: (text) => warnings.push(text) });
    const hasUsedTool = await makeRoundTrip(client);
    if (hasUsedTool && warnings.length === 0) return { level: 'ok', subject, text: 'It answers, and uses tools.' };
    const text = warnings.join(' ') || 'It answers, but did not call the tool that it was asked to.';
    return {
      level: 'warning',
      subject,
      text,
      mend: 'Unless the agent can do without, choose another model or change its settings.',
    };
  } catch (error) {
    const mend =
      (error instanceof ModelError ? MENDS[error.kind]?.(provider) : undefined) ??
      `Check the model's name, models.providers.${provider}.baseUrl and .api, and that this machine can reach it.`;
    return { level: 'problem', subject, text: describeError(error), mend };
  }
}

/** Resolves to whether the model called the tool. */
async function makeRoundTrip(model: Model): Promise<boolean> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const { message } = await model.respond(QUESTION, signal, () => {});
  const results = message.toolCalls?.map(({ id }): ToolMessage => ({ role: 'tool', toolCallId: id, text: 'Ready' }));
  if (!results) return false;
  await model.respond({ ...QUESTION, messages: [...QUESTION.messages, message, ...results] }, signal, () => {});
  return true;
}
