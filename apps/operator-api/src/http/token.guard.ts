import { type CanActivate, type ExecutionContext, Inject, Injectable, UnauthorizedException } from '@nestjs/common';
import { secretsMatch } from '@turnlane/channels';
import { ENVIRONMENT, type Environment, LiveSettings } from '@turnlane/runtime';
import type { FastifyRequest } from 'fastify';
import { PageController } from '../control-ui/page.controller.js';
import { holdsPass } from '../queue-board/pass.js';
import { QueueBoardController } from '../queue-board/queue-board.controller.js';
import { MetricsController } from '../status/metrics.controller.js';

@Injectable()
export class TokenGuard implements CanActivate {
  constructor(
    private readonly settings: LiveSettings,
    @Inject(ENVIRONMENT) private readonly environment: Environment,
  ) {}

  canActivate(context: ExecutionContext): true {
    const { authorization = '', cookie } = context.switchToHttp().getRequest<FastifyRequest>().headers;
    const scraperToken = context.getClass() === MetricsController && this.environment.TURNLANE_METRICS_TOKEN;
    if (scraperToken && secretsMatch(authorization, `Bearer ${scraperToken}`)) return true;

    const { token } = this.settings.current.config.gateway.auth;
    if (!token)
      throw new UnauthorizedException('The operator API is closed until gateway.auth.token or TURNLANE_TOKEN is set.');
    if (context.getClass() === PageController) return true;
    if (context.getClass() === QueueBoardController && holdsPass(cookie, token, Date.now())) return true;
    if (!secretsMatch(authorization, `Bearer ${token}`))
      throw new UnauthorizedException('The operator token is missing or wrong.');
    return true;
  }
}
