import { Injectable } from '@nestjs/common';
import { normaliseMessage, opensDirectChats } from '@turnlane/channels';
import { type AgentSettings, type Reason, type Route, SESSION, type Turn } from '@turnlane/contracts';
import { inSpan, Lanes, type Tick } from '@turnlane/lanes';
import {
  asksForNothing,
  HEARTBEAT_FILE,
  HEARTBEAT_SENDER,
  heartbeatRoute,
  heartbeatSessions,
  heartbeatText,
  isWithinActiveHours,
} from '@turnlane/rules';
import { DecisionLog, LiveSettings, SessionInbox, WorkspaceCache } from '@turnlane/runtime';
import { Heartbeats, SessionControls } from '@turnlane/store';

/** A turn needs a conversation. In this one, nobody is waiting for anything. */
const NOWHERE: Route = { channel: 'webchat', accountId: 'default', chatType: 'direct', conversationId: 'heartbeat' };

/** Turns a tick into a turn, unless there is a reason to call no model. */
@Injectable()
export class Ticks {
  constructor(
    private readonly settings: LiveSettings,
    private readonly workspaces: WorkspaceCache,
    private readonly heartbeats: Heartbeats,
    private readonly sessionControls: SessionControls,
    private readonly lanes: Lanes,
    private readonly inbox: SessionInbox,
    private readonly decisions: DecisionLog,
  ) {}

  async handle({ id: tickId, name, isOnDemand }: Tick): Promise<void> {
    const agent = this.settings.current.agent(name);
    if (!agent) return;
    const id = `heartbeat:${tickId}`;
    const sessionKey = heartbeatSessions(agent).runsIn;
    const [state, files] = await Promise.all([this.heartbeats.of(agent.id), this.workspaces.filesOf(agent.id)]);
    if (state.lastTickId === id) return;

    const file = files.get(HEARTBEAT_FILE);
    const hasNotes = state.notes.length > 0;
    if (!isOnDemand) {
      const isUnconfigured = !agent.heartbeatSetBy && file === undefined && !hasNotes;
      // Ticks must not pile up behind a long run, or while no runner is there.
      const isBehind = state.lastOutcome === 'started' && (await this.lanes.extent(SESSION, sessionKey)).length > 0;
      if (state.isPaused || isUnconfigured || isBehind) return;
      if (!isWithinActiveHours(agent, Date.now())) return this.#skip(agent, id, 'quiet-hours');
    }
    if (file !== undefined && asksForNothing(file) && !hasNotes) return this.#skip(agent, id, 'empty-heartbeat-file');

    const payload = await this.#turnOf(agent, id, state.notes);
    await inSpan('heartbeat', { root: true }, () => this.inbox.add(sessionKey, { id, payload }));
    await this.heartbeats.recordStart(agent.id, id, state.notes.length);
  }

  async #turnOf(agent: AgentSettings, id: string, notes: readonly string[]): Promise<Turn> {
    const lastRoute = await this.sessionControls.lastRoute(heartbeatSessions(agent).home);
    const route = heartbeatRoute(agent, lastRoute, this.settings.current, opensDirectChats);
    const metadata = { hasRoute: String(route !== undefined) };
    const { channel, accountId, ...chat } = route ?? NOWHERE;
    const written = { ...chat, messageId: id, senderId: HEARTBEAT_SENDER, text: heartbeatText(agent, notes), metadata };
    const { model, timeoutSeconds } = agent.heartbeat;
    return {
      agentId: agent.id,
      message: normaliseMessage({ channel, accountId }, written, Date.now()),
      isOwner: true,
      internal: 'heartbeat',
      overrides: model === undefined ? undefined : { model },
      timeoutSeconds,
    };
  }

  async #skip(agent: AgentSettings, id: string, reason: Reason): Promise<void> {
    await this.decisions.record({ entryId: id, messageId: id, sessionKey: heartbeatSessions(agent).runsIn }, reason);
    await this.heartbeats.recordOutcome(agent.id, id, reason);
  }
}
