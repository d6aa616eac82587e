import { Controller } from '@nestjs/common';
import { OnSignal } from '@turnlane/runtime';
import { LiveSubscribers } from './live-subscribers.js';

@Controller()
export class LiveSubscribersController {
  constructor(private readonly subscribers: LiveSubscribers) {}

  @OnSignal('session-watched')
  notice(sessionKey: string): void {
    this.subscribers.notice(sessionKey);
  }
}
