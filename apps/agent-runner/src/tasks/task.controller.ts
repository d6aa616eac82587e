import { Controller, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { type Task, TASK, UserError, type Work, workSchema } from '@turnlane/contracts';
import { Drains, type Entry, type HeldLane, LaneClient, type Step } from '@turnlane/lanes';
import { Logger } from '@turnlane/runtime';
import { oneForEach } from '../core/features.js';
import { sendUngated } from '../output/ungated-reply.js';
import { CarriesOut, type TaskHandler, type TaskReply } from './task-handler.js';

/** Gives each task to the provider of its kind, and replies as a command does. */
@Controller()
export class TaskController implements OnModuleInit {
  #handlers = new Map<Work['kind'], TaskHandler<Work['kind']>>();

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly client: LaneClient,
    private readonly log: Logger,
  ) {}

  onModuleInit(): void {
    const kinds = workSchema.options.map(({ shape }) => shape.kind.value);
    this.#handlers = oneForEach(this.discovery, CarriesOut, kinds);
  }

  @Drains(TASK)
  drain(lane: HeldLane<Task>): Promise<Step> {
    const entry = lane.entries[0]!;
    const say = (name: string, reply: TaskReply): Promise<void> => this.#say(lane, entry, name, reply);
    return lane.process([entry], async () => {
      const handler = this.#handlers.get(entry.payload.work.kind)!;
      const reply = await handler.carryOut({ ...entry.payload, entry, lane, say }).catch((error: unknown) => {
        if (error instanceof UserError) return error.message;
        throw error;
      });
      if (reply !== undefined) await say('result', reply);
      return { done: [entry] };
    });
  }

  async #say(lane: HeldLane<Task>, { id, payload }: Entry<Task>, name: string, reply: TaskReply): Promise<void> {
    const { message } = payload;
    const content = typeof reply === 'string' ? { text: reply } : reply;
    await sendUngated(this.client, lane, {
      ...content,
      id: `${id}:${name}`,
      to: message,
      answersMessageId: message.messageId,
      text: this.log.mask(content.text),
    });
  }
}
