import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { TaskController } from './task.controller.js';

/** Runs slow work that needs no session. */
@Module({ imports: [DiscoveryModule], controllers: [TaskController] })
export class TasksModule {}
