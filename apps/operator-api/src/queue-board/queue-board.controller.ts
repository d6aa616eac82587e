import { Controller, Get, type OnModuleDestroy, Post, Req, Res, UseGuards } from '@nestjs/common';
import { Lanes } from '@turnlane/lanes';
import { LiveSettings } from '@turnlane/runtime';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ControlUiGuard } from '../control-ui/control-ui.guard.js';
import { Returns } from '../http/returns.js';
import type { Board } from './board.js';
import { BOARD_PATH, issuePass } from './pass.js';

@Controller('api/queue-board')
export class QueueBoardPassController {
  constructor(private readonly settings: LiveSettings) {}

  @Post('pass')
  @Returns({ summary: 'Set the cookie that opens Bull Board for 15 minutes', schema: z.object({ path: z.string() }) })
  issue(@Res({ passthrough: true }) reply: FastifyReply): { path: string } {
    reply.header('set-cookie', issuePass(this.settings.current.config.gateway.auth.token!, Date.now()));
    return { path: `${BOARD_PATH}/` };
  }
}

/** Hands reads, and nothing else, to Bull Board, which is loaded by the first of them. */
@Controller(BOARD_PATH)
@UseGuards(ControlUiGuard)
export class QueueBoardController implements OnModuleDestroy {
  #board: Promise<Board> | undefined;

  constructor(private readonly lanes: Lanes) {}

  @Get('*')
  async read(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const board = await (this.#board ??= import('./board.js').then(({ openBoard }) => openBoard(this.lanes)));
    board.routing(request.raw, reply.hijack().raw);
  }

  async onModuleDestroy(): Promise<void> {
    await (await this.#board)?.close();
  }
}
