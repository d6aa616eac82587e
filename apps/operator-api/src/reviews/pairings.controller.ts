import { Body, Controller, Get, NotFoundException, Param, Post, Query } from '@nestjs/common';
import { pairingApprovalSchema, pairingSchema } from '@turnlane/contracts/operator';
import { qualifiedId } from '@turnlane/rules';
import { Signals } from '@turnlane/runtime';
import { type PairingRequest, Pairings, Records } from '@turnlane/store';
import { z } from 'zod';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';

const name = z.string().regex(/^[\w-]+$/, 'must be letters and digits');
const requestSchema = z.object({ channel: name, code: name.toUpperCase() });

@Controller('api/pairings')
export class PairingsController {
  constructor(
    private readonly pairings: Pairings,
    private readonly records: Records,
    private readonly signals: Signals,
  ) {}

  @Get()
  @Returns({ summary: 'List pairing requests', schema: pairingSchema.array() })
  list(@Query('channel', parsed(name.optional())) channel?: string): Promise<PairingRequest[]> {
    return this.pairings.pending({ channel });
  }

  @Post(':channel/:code/approve')
  @Returns({ summary: 'Admit the sender, and with `owner` make them an owner', schema: pairingSchema })
  async approve(
    @Param(parsed(requestSchema)) where: z.infer<typeof requestSchema>,
    @Body(parsed(pairingApprovalSchema)) { owner }: z.infer<typeof pairingApprovalSchema>,
  ): Promise<PairingRequest> {
    const request = await this.#find(where);
    const { channel, accountId, senderId, code } = request;
    await this.records.transaction(async ({ pairings, grants, configVersions }) => {
      await pairings.remove(code);
      await grants.add({ channel, accountId, senderId, scope: 'dm' });
      if (owner)
        await configVersions.revise('operator', (newest) => ({
          ...newest,
          owners: [...newest.owners, qualifiedId(request)],
        }));
    });
    if (owner) await this.signals.send('config-changed', true);
    return request;
  }

  @Post(':channel/:code/reject')
  @Returns({ summary: 'Turn the sender away', schema: pairingSchema })
  async reject(@Param(parsed(requestSchema)) where: z.infer<typeof requestSchema>): Promise<PairingRequest> {
    const request = await this.#find(where);
    await this.pairings.reject(request.code);
    return request;
  }

  async #find(where: z.infer<typeof requestSchema>): Promise<PairingRequest> {
    const [request] = await this.pairings.pending(where);
    if (request) return request;
    throw new NotFoundException(
      `No request on ${where.channel} has the code ${where.code}. It may have expired; see \`turnlane pairing list\`.`,
    );
  }
}
