import { Body, Controller, Get, Post, Put } from '@nestjs/common';
import { heartbeatEventSchema, heartbeatSchema } from '@turnlane/contracts/operator';
import { workspaceTextSchema } from '@turnlane/rules';
import { HeartbeatSchedules, LiveSettings } from '@turnlane/runtime';
import { Heartbeats } from '@turnlane/store';
import type { HeartbeatState } from '@turnlane/store';
import { z } from 'zod';
import { agentIdOf, AgentQuery } from '../agents/agent-of.js';
import { parsed } from '../http/parsed.js';
import { Returns } from '../http/returns.js';

const eventSchema = heartbeatEventSchema.extend({
  text: workspaceTextSchema.min(1).max(20_000).optional(),
});

@Controller('api/heartbeat')
export class HeartbeatController {
  constructor(
    private readonly heartbeats: Heartbeats,
    private readonly schedules: HeartbeatSchedules,
    private readonly settings: LiveSettings,
  ) {}

  @Get()
  @Returns({ summary: "The state of an agent's heartbeat", schema: heartbeatSchema })
  state(@AgentQuery() agent?: string): Promise<HeartbeatState> {
    return this.heartbeats.of(agentIdOf(this.settings.current, agent));
  }

  @Put('paused')
  @Returns({ summary: 'Pause or resume it', schema: heartbeatSchema })
  async pause(
    @Body(parsed(z.object({ isPaused: z.boolean() }))) { isPaused }: { isPaused: boolean },
    @AgentQuery() agent?: string,
  ): Promise<HeartbeatState> {
    await this.heartbeats.setPaused(agentIdOf(this.settings.current, agent), isPaused);
    return this.state(agent);
  }

  @Post('events')
  @Returns({ summary: 'Give the next heartbeat a note, or start one', schema: heartbeatSchema.pick({ agentId: true }) })
  async event(
    @Body(parsed(eventSchema)) { text, mode }: z.infer<typeof eventSchema>,
    @AgentQuery() agent?: string,
  ): Promise<{ agentId: string }> {
    const agentId = agentIdOf(this.settings.current, agent);
    if (text !== undefined) await this.heartbeats.addNote(agentId, text);
    if (mode === 'now') await this.schedules.tickNow(agentId);
    return { agentId };
  }
}
