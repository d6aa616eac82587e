import { Module } from '@nestjs/common';
import { ApprovalRequests } from './approval-requests.js';
import { OwnerAnswersController } from './owner-answers.controller.js';
import { OwnerAnswers } from './owner-answers.js';

/** Asks the owners whether something may be done, and waits for their answer. */
@Module({
  controllers: [OwnerAnswersController],
  providers: [ApprovalRequests, OwnerAnswers],
  exports: [ApprovalRequests],
})
export class ApprovalsModule {}
