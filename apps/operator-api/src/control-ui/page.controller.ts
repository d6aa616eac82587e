import { readFile } from 'node:fs/promises';
import { Controller, Get, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ControlUiGuard } from './control-ui.guard.js';

const FOLDER = new URL('../../../console/dist/page/', import.meta.url);

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    'font-src data:',
    'img-src data:',
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
};

/** The control UI. Its files hold no data, and a browser cannot present the token until it has them. */
@Controller()
@UseGuards(ControlUiGuard)
export class PageController {
  @Get()
  page(@Res() reply: FastifyReply): Promise<void> {
    return this.#send(reply, 'index.html', 'text/html');
  }

  @Get('console.js')
  script(@Res() reply: FastifyReply): Promise<void> {
    return this.#send(reply, 'console.js', 'text/javascript');
  }

  @Get('console.css')
  style(@Res() reply: FastifyReply): Promise<void> {
    return this.#send(reply, 'console.css', 'text/css');
  }

  async #send(reply: FastifyReply, file: string, type: string): Promise<void> {
    const content = await readFile(new URL(file, FOLDER));
    await reply.headers(HEADERS).type(`${type}; charset=utf-8`).send(content);
  }
}
