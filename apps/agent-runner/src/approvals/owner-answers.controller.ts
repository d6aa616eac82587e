import { Controller } from '@nestjs/common';
import { OnSignal } from '@turnlane/runtime';
import { OwnerAnswers } from './owner-answers.js';

@Controller()
export class OwnerAnswersController {
  constructor(private readonly answers: OwnerAnswers) {}

  @OnSignal('owner-answered')
  announce(): void {
    this.answers.announce();
  }
}
