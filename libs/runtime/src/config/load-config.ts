import { existsSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { ConfigError, isRecord, mapLeaves, problemAt, valueAt } from '@turnlane/contracts';
import { readConfigFile, readText } from './config-file.js';
import { withEnvShortcuts } from './env-shortcuts.js';

/** Adds the variables of a `.env` file, if there is one, to `env`. A variable that already has a value keeps it. */
export function loadDotEnv(file = '.env', env: NodeJS.ProcessEnv = process.env): void {
  if (!existsSync(file)) return;
  for (const [name, value] of Object.entries(parseEnv(readText(file)))) env[name] ||= value;
}

/** The file that `TURNLANE_CONFIG` names, if any, with `${NAME}` expanded and the environment's shortcuts beneath it. */
export function loadConfigDocument(env: NodeJS.ProcessEnv): unknown {
  const { document, problems } = examineConfigFile(env);
  if (problems.length > 0) throw new ConfigError(problems);
  return document;
}

/** The file as it is written, and that document. A variable that is not set stays in it, and is a problem. */
export function examineConfigFile(env: NodeJS.ProcessEnv): { written: unknown; document: unknown; problems: string[] } {
  const written = env.TURNLANE_CONFIG ? readConfigFile(env.TURNLANE_CONFIG) : {};
  const problems: string[] = [];
  const variables = withFileVariables(env, written, problems);
  return { written, document: withEnvShortcuts(expandVariables(written, variables, problems), variables), problems };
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
