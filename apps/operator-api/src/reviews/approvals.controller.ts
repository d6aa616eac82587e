import { Body, Controller, Get, NotFoundException, Param, Post } from '@nestjs/common';
import { type Approval, approvalSchema, verdictSchema } from '@turnlane/contracts/operator';
import { Signals } from '@turnlane/runtime';
import { Approvals } from '@turnlane/store';
import { z } from 'zod';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';

type Decided = z.infer<typeof verdictSchema>;

@Controller('api/approvals')
export class ApprovalsController {
  constructor(
    private readonly approvals: Approvals,
    private readonly signals: Signals,
  ) {}

  @Get()
  @Returns({ summary: 'List the questions on which runs wait', schema: approvalSchema.array() })
  async list(): Promise<Approval[]> {
    const waiting = await this.approvals.waiting();
    return waiting.map(({ code, sessionKey, title, text, expiresAt }) => {
      return { code, sessionKey, title, text, expiresAt: expiresAt.toISOString() };
    });
  }

  @Post(':code')
  @Returns({ summary: 'Answer one. The first answer stands', schema: verdictSchema })
  async decide(
    @Param('code', parsed(z.string().regex(/^\w+$/, 'must be letters and digits').toLowerCase())) code: string,
    @Body(parsed(verdictSchema)) { verdict }: Decided,
  ): Promise<Decided> {
    if (!(await this.approvals.settle(code, verdict)))
      throw new NotFoundException(
        `Approval ${code} is not waiting: ${(await this.approvals.stateOf(code)) ?? 'unknown'}.`,
      );
    await this.signals.send('owner-answered', true);
    return { verdict };
  }
}
