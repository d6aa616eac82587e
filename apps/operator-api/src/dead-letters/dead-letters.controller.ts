import { Controller, Delete, Get, NotFoundException, Param, Post } from '@nestjs/common';
import { LANE_KINDS, OUTBOUND } from '@turnlane/contracts';
import {
  deadLetterIdSchema,
  deadLetterSchema,
  type FailedDelivery,
  failedDeliverySchema,
} from '@turnlane/contracts/operator';
import { decodeEntry, Lanes } from '@turnlane/lanes';
import { DeadLetters } from '@turnlane/store';
import type { StoredDeadLetter } from '@turnlane/store';
import { z } from 'zod';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';
import { previewOf } from '../sessions/preview.js';

const LIST_LIMIT = 1000;
/** Each is read whole. */
const DELIVERY_LIMIT = 200;
const idPipe = parsed(z.coerce.number('must be a number from the list').pipe(z.int32()));

@Controller('api')
export class DeadLettersController {
  constructor(
    private readonly deadLetters: DeadLetters,
    private readonly lanes: Lanes,
  ) {}

  @Get('dead-letters')
  @Returns({ summary: `List the newest ${LIST_LIMIT} dead letters`, schema: deadLetterSchema.array() })
  list(): Promise<Omit<StoredDeadLetter, 'entry'>[]> {
    return this.deadLetters.list(LIST_LIMIT);
  }

  @Post('dead-letters/:id/retry')
  @Returns({ summary: 'Put a dead letter back, at the end of its lane', schema: deadLetterIdSchema })
  async retry(@Param('id', idPipe) id: number): Promise<{ id: number }> {
    const letter = await this.#find(id);
    await this.lanes.restore(
      LANE_KINDS.find(({ name }) => name === letter.lane)!,
      letter,
    );
    await this.deadLetters.remove(id);
    return { id };
  }

  @Delete('dead-letters/:id')
  @Returns({ summary: 'Delete a dead letter', schema: deadLetterIdSchema })
  async drop(@Param('id', idPipe) id: number): Promise<{ id: number }> {
    await this.#find(id);
    await this.deadLetters.remove(id);
    return { id };
  }

  @Get('deliveries')
  @Returns({ summary: `List the newest ${DELIVERY_LIMIT} replies that failed`, schema: failedDeliverySchema.array() })
  async deliveries(): Promise<FailedDelivery[]> {
    return (await this.deadLetters.inLane(OUTBOUND.name, DELIVERY_LIMIT)).flatMap(asDelivery);
  }

  @Post('deliveries/:id/retry')
  @Returns({ summary: 'Send what is left of a reply that failed', schema: deadLetterIdSchema })
  async resend(@Param('id', idPipe) id: number): Promise<{ id: number }> {
    const letter = await this.deadLetters.find(id);
    if (letter?.lane === OUTBOUND.name) return this.retry(id);
    throw new NotFoundException(`There is no failed delivery ${id}; see \`turnlane deliveries list\`.`);
  }

  async #find(id: number): Promise<StoredDeadLetter> {
    const letter = await this.deadLetters.find(id);
    if (!letter) throw new NotFoundException(`There is no dead letter ${id}; see \`turnlane dead-letters list\`.`);
    return letter;
  }
}

function asDelivery({ id, position, entry, error, createdAt }: StoredDeadLetter): FailedDelivery | [] {
  const decoded = decodeEntry([position, ['entry', entry]], OUTBOUND.schema);
  if (!('payload' in decoded) || decoded.payload.kind !== 'reply') return [];
  const { route, answersMessageId = null, run, text, parts } = decoded.payload;
  return {
    id,
    createdAt: createdAt.toISOString(),
    error,
    channel: route.channel,
    accountId: route.accountId,
    conversationId: route.conversationId,
    answersMessageId,
    sessionKey: run?.sessionKey ?? null,
    preview: previewOf(parts?.[0]?.plain ?? text),
  };
}
