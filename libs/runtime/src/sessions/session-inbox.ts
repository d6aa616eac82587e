import { Injectable } from '@nestjs/common';
import { SESSION, type Turn } from '@turnlane/contracts';
import { LaneClient, type NewEntry, type Source } from '@turnlane/lanes';
import { Signals } from '../signals.js';

/** Every turn enters its session here. */
@Injectable()
export class SessionInbox {
  constructor(
    private readonly client: LaneClient,
    private readonly signals: Signals,
  ) {}

  async add(sessionKey: string, entry: NewEntry<Turn>, source?: Source): Promise<void> {
    const standing = await this.client.append(SESSION, sessionKey, entry, source);
    // A run is under way, which this turn may steer or interrupt.
    if (standing !== 'held') return;
    // A lane's handler is retried. Any other caller would report a stored turn as failed, and be asked to add it again.
    await this.signals.send('session-changed', sessionKey).catch((error: unknown) => {
      if (source) throw error;
    });
  }
}
