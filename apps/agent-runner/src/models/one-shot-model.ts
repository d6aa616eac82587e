import { Injectable } from '@nestjs/common';
import type { ModelSettings, Purpose, UserMessage } from '@turnlane/contracts';
import { withFallbacks } from '@turnlane/rules';
import { filterReply } from '@turnlane/text/streaming';
import type { Spender } from '../limits/budgets.js';
import { Models } from './models.js';
import type { RunContext } from '../core/run-context.js';

export interface Question {
  readonly purpose: Purpose;
  /** A model, or the ref of one. Unset is the run's. */
  readonly model?: ModelSettings | string;
  readonly instruction: string;
  readonly material: UserMessage;
}

/** Single questions to a model that has no tools and sees no conversation, so that the material can command nothing. */
@Injectable()
export class OneShotModel {
  constructor(private readonly models: Models) {}

  async ask(
    context: Spender & Pick<RunContext, 'modelRef'>,
    { purpose, model = context.modelRef, instruction, material }: Question,
    signal: AbortSignal,
  ): Promise<string> {
    const { settings, agent, modelRef } = context;
    const asked = typeof model === 'string' ? settings.model(model)! : model;
    const [, ...fallbacks] = asked.ref === modelRef ? withFallbacks([modelRef], agent, settings) : [];
    const capable = fallbacks.filter(({ input }) => purpose !== 'image' || input.includes('image'));
    const request = { system: instruction, messages: [material], tools: [] };
    const { message } = await this.models
      .anyOf([asked, ...capable], context, purpose)
      .respond(request, signal, () => {});
    const text = filterReply(message.text).text.trim();
    if (!text) throw new Error('the model wrote nothing');
    return message.isCut ? `${text}… (cut off)` : text;
  }
}
