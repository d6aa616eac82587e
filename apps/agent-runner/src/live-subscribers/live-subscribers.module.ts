import { Module } from '@nestjs/common';
import { LiveSubscribersController } from './live-subscribers.controller.js';
import { LiveSubscribers } from './live-subscribers.js';

/** Streams an answer to those who watch through the API. */
@Module({ controllers: [LiveSubscribersController], providers: [LiveSubscribers], exports: [LiveSubscribers] })
export class LiveSubscribersModule {}
