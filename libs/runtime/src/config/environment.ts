import { UserError } from '@turnlane/contracts';
import { z } from 'zod';

const port = z.coerce.number().int().min(1).max(65_535);
const count = z.coerce.number().int().min(1);

const schema = z.object({
  REDIS_URL: z.string().optional(),
  DATABASE_URL: z.string().optional(),
  HOST: z.string().default('127.0.0.1'),
  PORT: port.default(8480),
  OPERATOR_HOST: z.string().default('127.0.0.1'),
  OPERATOR_PORT: port.optional(),
  TURNLANE_METRICS_TOKEN: z.string().optional(),
  OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: z
    .string()
    .optional()
    .transform((value) => value?.toLowerCase() === 'true'),
  TURNLANE_SHARDS: count.max(1024).default(16),
  TURNLANE_CONCURRENCY: count.default(10_000),
  TURNLANE_LEASE_MS: count.min(1000).max(10_000).optional(),
});

/** What differs from one process to the next. All else is in the configuration. */
export type Environment = z.infer<typeof schema>;

/** Injects the `Environment`. */
export const ENVIRONMENT = Symbol('environment');

export function readEnvironment(env: NodeJS.ProcessEnv): Environment {
  // Compose files and shells set a variable to nothing where they mean to leave it out.
  const { data, error } = schema.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (data) return data;
  const [name] = error.issues[0]!.path as [string];
  throw new UserError(
    `${name} is "${env[name]}", but must be a whole number in its range (${error.issues[0]!.message}).`,
  );
}

export function secretsOf({ REDIS_URL = '', DATABASE_URL = '', TURNLANE_METRICS_TOKEN }: Environment): string[] {
  const [redis, postgres] = [URL.parse(REDIS_URL), URL.parse(DATABASE_URL)];
  const secrets = [redis?.password, redis?.searchParams.get('sentinelPassword'), postgres?.password];
  return [...secrets, TURNLANE_METRICS_TOKEN].filter((secret) => typeof secret === 'string');
}

export function storeUrl(environment: Environment, name: 'REDIS_URL' | 'DATABASE_URL'): string {
  const url = environment[name];
  if (!url) throw new UserError(`${name} is not set. Set it, or use \`turnlane up\`, which starts stores of its own.`);
  return url;
}
