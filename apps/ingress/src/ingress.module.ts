import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { EventStreams, Intake } from '@turnlane/runtime';
import { ApplicationController } from './http/application.controller.js';
import { ReplyEvents } from './http/reply-events.js';
import { OversizedWebhooks } from './oversized-webhooks.js';
import { Receivers } from './receivers.js';
import { WebhookController } from './webhook.controller.js';

/** Verifies, normalises and appends, and only then acknowledges. It decides nothing about a message. */
@Module({
  controllers: [ApplicationController, WebhookController],
  providers: [EventStreams, Intake, Receivers, ReplyEvents, { provide: APP_FILTER, useClass: OversizedWebhooks }],
})
export class IngressModule {}
