import type { Log, Settings } from '@turnlane/contracts';
import { currentTraceId } from '@turnlane/lanes';
import { type DestinationStream, type Logger as Pino, type LoggerOptions, pino, stdSerializers } from 'pino';
import { toSourceStack } from './source-stack.js';

/** Shorter values, such as the placeholder key of a local model, would be found inside ordinary words. */
const MIN_SECRET_LENGTH = 8;

/** Writes JSON lines to standard output, with every configured secret masked. */
export class Logger implements Log {
  readonly #pino: Pino;
  #secrets: readonly string[] = [];

  constructor(
    private readonly ownSecrets: readonly string[] = [],
    destination?: DestinationStream,
  ) {
    const options: LoggerOptions = {
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      mixin: () => ({ traceId: currentTraceId() }),
      // Drivers hang the failed command or row on their errors, and that holds message text.
      serializers: { err: (error: unknown) => (error instanceof Error ? pickStack(error) : error) },
      hooks: { streamWrite: (line) => this.mask(line) },
    };
    this.#pino = pino(options, destination);
  }

  debug(fields: object, message: string): void {
    this.#pino.debug(fields, message);
  }

  info(fields: object, message: string): void {
    this.#pino.info(fields, message);
  }

  warn(fields: object, message: string): void {
    this.#pino.warn(fields, message);
  }

  error(fields: object, message: string): void {
    this.#pino.error(fields, message);
  }

  /** For any text from a library or a provider that is about to be stored or shown. */
  mask(text: string): string {
    return this.#secrets.reduce((masked, secret) => masked.replaceAll(secret, '[secret]'), text);
  }

  follow({ config, secrets }: Settings): void {
    this.#pino.level = config.logging.level;
    const known = [...secrets, ...this.ownSecrets].filter((secret) => secret.length >= MIN_SECRET_LENGTH);
    this.#secrets = [...new Set(known.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]))];
  }
}

function pickStack(error: Error): object {
  const { type, message, stack } = stdSerializers.err(error);
  return { type, message, stack: toSourceStack(stack) };
}
