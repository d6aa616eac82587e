import { Injectable } from '@nestjs/common';
import type { ModelSettings, UserMessage } from '@turnlane/contracts';
import { filterReply } from '@turnlane/text/streaming';
import { Budgets, type Spender } from '../limits/budgets.js';
import { Models } from '../models.js';
import type { RunContext } from '../run-context.js';

export interface Errand {
  /** A model, or the ref of one. Unset is the run's. */
  readonly model?: ModelSettings | string;
  readonly instruction: string;
  readonly material: UserMessage;
}

/** Single questions to a model that has no tools and sees no conversation, so that the material can command nothing. */
@Injectable()
export class Errands {
  constructor(
    private readonly models: Models,
    private readonly budgets: Budgets,
  ) {}

  async ask(
    context: Spender & Pick<RunContext, 'modelRef'>,
    { model = context.modelRef, instruction, material }: Errand,
    signal: AbortSignal,
  ): Promise<string> {
    const { settings } = context;
    const asked = typeof model === 'string' ? settings.model(model)! : model;
    const metered = this.budgets.metered(await this.models.single(settings, asked), context, asked.ref);
    const { message } = await metered.respond(
      { system: instruction, messages: [material], tools: [] },
      signal,
      () => {},
    );
    const text = filterReply(message.text).text.trim();
    if (!text) throw new Error('the model wrote nothing');
    return text;
  }
}
