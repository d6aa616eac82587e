import { Controller } from '@nestjs/common';
import { OnSignal } from '@turnlane/runtime';
import { ModelBreakers } from './breakers.js';

@Controller()
export class BreakersController {
  constructor(private readonly breakers: ModelBreakers) {}

  @OnSignal('breaker-opened')
  suspect(name: string): void {
    this.breakers.suspect(name);
  }
}
