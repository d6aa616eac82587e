import {
  type ArgumentsHost,
  Catch,
  type DynamicModule,
  type ExceptionFilter,
  type LoggerService,
  Module,
  type Type,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { describeError, OutageError, UserError } from '@turnlane/contracts';
import type { FastifyReply } from 'fastify';
import type { Logger } from '../observability/logger.js';
import { type Runtime, RuntimeModule } from '../runtime.js';

export const MAX_BODY_BYTES = 4 * 1024 * 1024;
/** A session's key is a parameter, and holds a platform's ids. */
const MAX_PARAM_LENGTH = 3000;
const RETRY_AFTER_SECONDS = 2;

@Module({})
class AppModule {}

@Catch(OutageError, UserError)
class KnownErrors implements ExceptionFilter {
  catch(error: OutageError | UserError, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    if (error instanceof UserError) return void reply.code(400).send({ message: error.message });
    // Without the cause, which names hosts: the caller may be anyone.
    void reply
      .code(503)
      .header('retry-after', RETRY_AFTER_SECONDS)
      .send({ message: `${error.store} is unavailable or full.` });
  }
}

/** A Nest application on Fastify, with the runtime's providers. */
export async function createHttpApp(
  runtime: Runtime,
  {
    imports,
    controllers = [],
    parsesBodies,
  }: { imports: (Type | DynamicModule)[]; controllers?: Type[]; parsesBodies: boolean },
): Promise<NestFastifyApplication> {
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: AppModule, imports: [RuntimeModule.of(runtime), ...imports], controllers },
    new FastifyAdapter({
      bodyLimit: MAX_BODY_BYTES,
      requestTimeout: 60_000,
      routerOptions: { maxParamLength: MAX_PARAM_LENGTH },
    }),
    { logger: nestLogger(runtime.log), abortOnError: false, bodyParser: parsesBodies },
  );
  if (!parsesBodies) {
    const fastify = app.getHttpAdapter().getInstance();
    fastify.removeAllContentTypeParsers();
    fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  }
  return app.useGlobalFilters(new KnownErrors());
}

/** `prefix` is that of the two variables which the address came from. */
export async function listen(
  app: NestFastifyApplication,
  host: string,
  port: number,
  prefix: '' | 'OPERATOR_',
): Promise<void> {
  await app.init();
  try {
    await app.getHttpAdapter().getInstance().listen({ host, port, backlog: 4096 });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const fix =
      code === 'EADDRINUSE' || code === 'EACCES' ? 'PORT to a free port' : 'HOST to an address of this machine';
    throw new UserError(`Cannot listen on ${host}:${port} (${code ?? describeError(cause)}). Set ${prefix}${fix}.`, {
      cause,
    });
  }
}

function nestLogger(log: Logger): LoggerService {
  const at = (level: 'debug' | 'warn' | 'error') => (message: unknown) =>
    log[level](message instanceof Error ? { err: message } : {}, describeError(message));
  return { log: at('debug'), warn: at('warn'), error: at('error') };
}
