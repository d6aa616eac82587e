import { Module } from '@nestjs/common';
import { Budgets } from './budgets.js';
import { Meter } from './meter.js';

/** Counts paid calls, and holds them to the budgets. */
@Module({ providers: [Budgets, Meter], exports: [Budgets, Meter] })
export class LimitsModule {}
