import { existsSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { loadProviderCatalog } from '@turnlane/agent';
import { ConfigError, isRecord, mapLeaves, problemAt, type ProviderCatalog, valueAt } from '@turnlane/contracts';
import { readConfigFile, readText } from './config-file.js';
import { withEnvShortcuts } from './env-shortcuts.js';

/** Adds the variables of a `.env` file, if there is one, to `env`. A variable that already has a value keeps it. */
export function loadDotEnv(file = '.env', env: NodeJS.ProcessEnv = process.env): void {
  if (!existsSync(file)) return;
  for (const [name, value] of Object.entries(parseEnv(readText(file)))) env[name] ||= value;
}

/** The file that `TURNLANE_CONFIG` names, if any, with `${NAME}` expanded and the environment's shortcuts beneath it. */
export function loadConfigDocument(env: NodeJS.ProcessEnv): unknown {
  return examineSoundFile(env).document;
}

/** All that settings are resolved from, but for what is stored in the database. */
export interface DeployedConfig {
  readonly document: unknown;
  /** The environment, with the file's own variables. */
  readonly variables: NodeJS.ProcessEnv;
  readonly catalog: ProviderCatalog;
}

export async function loadConfig(env: NodeJS.ProcessEnv): Promise<DeployedConfig> {
  const { document, variables } = examineSoundFile(env);
  return { document, variables, catalog: await loadProviderCatalog(variables) };
}

interface ExaminedFile extends Omit<DeployedConfig, 'catalog'> {
  readonly written: unknown;
  readonly problems: string[];
}

function examineSoundFile(env: NodeJS.ProcessEnv): ExaminedFile {
  const examined = examineConfigFile(env);
  if (examined.problems.length > 0) throw new ConfigError(examined.problems);
  return examined;
}

/** The file as it is written, and that document. A variable that is not set stays in it, and is a problem. */
export function examineConfigFile(env: NodeJS.ProcessEnv): ExaminedFile {
  const written = env.TURNLANE_CONFIG ? readConfigFile(env.TURNLANE_CONFIG) : {};
  const problems: string[] = [];
  const variables = withFileVariables(env, written, problems);
  return {
    written,
    document: withEnvShortcuts(expandVariables(written, variables, problems), variables),
    variables,
    problems,
  };
}

/** The file's `env.vars` fill what the environment leaves unset. Each may refer to those before it. */
function withFileVariables(env: NodeJS.ProcessEnv, written: unknown, problems: string[]): NodeJS.ProcessEnv {
  const declared = valueAt(written, 'env', 'vars');
  const variables = { ...env };
  for (const [name, value] of Object.entries(isRecord(declared) ? declared : {})) {
    const expanded = expandVariables({ env: { vars: { [name]: value } } }, variables, problems);
    variables[name] ||= String(valueAt(expanded, 'env', 'vars', name));
  }
  return variables;
}

/** `$${NAME}` stands for the text `${NAME}`. */
const VARIABLE = /\$(\$?)\{([A-Za-z_]\w*)\}/g;

function expandVariables(document: unknown, env: NodeJS.ProcessEnv, problems: string[]): unknown {
  return mapLeaves(document, (leaf, path) => {
    if (typeof leaf !== 'string') return leaf;
    return leaf.replace(VARIABLE, (reference: string, escape: string, name: string) => {
      if (escape) return reference.slice(1);
      if (!env[name]) problems.push(problemAt(path, `the environment variable ${name} is not set.`));
      return env[name] || reference;
    });
  });
}
