import { formatPath, mapLeaves, maskSecrets, type Path, pathMatcher } from '@turnlane/contracts';

const ACCOUNT_ADDRESSES = '{apiRoot,httpUrl,serverUrl,webhookUrl,callbackUrl,tokenUrl,keysUrl,issuer}';

/** Each says where a secret is sent, which of the host's files are read, or what may run on it or be reached from it. */
const isFileOnlyRoot = pathMatcher([
  '{env,mcp,acp,network}',
  '{plugins,skills}.load',
  'hooks.internal.load',
  'tools.{exec,elevated}',
  'commands.bash',
  `channels.*.${ACCOUNT_ADDRESSES}`,
  `channels.*.accounts.*.${ACCOUNT_ADDRESSES}`,
  'media.s3',
  'agents.defaults.workspace',
  'agents.{entries,list}.*.workspace',
  // With no `baseUrl`, the protocol decides whose servers get the key.
  'models.providers.*.{api,baseUrl}',
  'tts.providers.*.baseUrl',
  'messages.tts.providers.*.baseUrl',
  'agents.{entries,list}.*.tts.providers.*.baseUrl',
]);

/**
 * Why a command may not turn one valid document into another, if it may not. An owner runs the agent, not the host.
 * It compares the results, so setting or unsetting a key's parent is no way round it.
 */
export function whyNotChange(before: unknown, after: unknown, isOperator: boolean): string | undefined {
  const [old, fresh] = [leavesOf(before), leavesOf(after)];
  for (const [name, { path, isSecret }] of [...old, ...fresh]) {
    if (old.get(name)?.value === fresh.get(name)?.value) continue;
    if (path.some((_, index) => isFileOnlyRoot(path.slice(0, index + 1))))
      return `${name} can be changed only in the configuration file.`;
    if (isSecret && !isOperator)
      return `${name} may be a secret, so set it in the configuration file or from the web chat. If you sent a real one here, replace it.`;
  }
  return undefined;
}

function leavesOf(document: unknown): Map<string, { path: Path; value: unknown; isSecret: boolean }> {
  const shown = new Map<string, unknown>();
  mapLeaves(maskSecrets(document), (value, path) => shown.set(formatPath(path), value));
  const leaves: ReturnType<typeof leavesOf> = new Map();
  mapLeaves(document, (value, path) => {
    const name = formatPath(path);
    leaves.set(name, { path, value, isSecret: shown.get(name) !== value });
  });
  return leaves;
}
