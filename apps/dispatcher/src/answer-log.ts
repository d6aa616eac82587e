import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { describeError, type Reply } from '@turnlane/contracts';
import { currentTraceId, type Entry } from '@turnlane/lanes';
import { Logger } from '@turnlane/runtime';
import { type Answer, Answers } from '@turnlane/store';

const GATHER_MS = 250;

/** Records the replies that were sent, for `turnlane why`. No lane waits for it, so a crash loses the last few rows. */
@Injectable()
export class AnswerLog implements OnApplicationShutdown {
  readonly #unstored: Answer[] = [];

  constructor(
    private readonly answers: Answers,
    private readonly log: Logger,
  ) {}

  record({ id, payload, appendedAtUs }: Entry<Reply>, sentAt: number): void {
    const { route, answersMessageId: messageId, journey } = payload;
    if (messageId === undefined) return;
    if (this.#unstored.length === 0) setTimeout(() => void this.#store(), GATHER_MS);
    const repliedAt = Math.floor(appendedAtUs / 1000);
    this.#unstored.push({ entryId: id, messageId, traceId: currentTraceId(), repliedAt, sentAt, ...route, ...journey });
  }

  onApplicationShutdown(): Promise<void> {
    return this.#store();
  }

  async #store(): Promise<void> {
    const answers = this.#unstored.splice(0);
    if (answers.length === 0) return;
    await this.answers.add(answers).catch((error: unknown) => {
      this.log.warn({ count: answers.length }, `Replies were sent, but could not be recorded: ${describeError(error)}`);
    });
  }
}
