import { Injectable } from '@nestjs/common';
import { normaliseMessage } from '@turnlane/channels';
import { chatTypeSchema, type Route, USER_PREFIX } from '@turnlane/contracts';
import { destinationOf, sendPolicyOf } from '@turnlane/rules';
import { type Account, LiveSettings } from '@turnlane/runtime';
import { SessionControls, Sessions } from '@turnlane/store';

/** Finds the send policy of a chat that a run is not in, and of which it has only the address. */
@Injectable()
export class OtherChats {
  constructor(
    private readonly settings: LiveSettings,
    private readonly sessionControls: SessionControls,
    private readonly sessions: Sessions,
  ) {}

  /** We have only the model's word for the type of the chat, which must not get it past a rule. */
  async isDenied(account: Account, address: Route): Promise<boolean> {
    const routes = chatTypeSchema.options.map((chatType) => ({ ...address, chatType }));
    const candidates = routes.map((route) => ({ route, key: this.#likelySession(account, route) }));
    // Where a direct chat's id is not its user's, or a binding goes by more than the address, only this finds it.
    const lastHeard = await this.sessionControls.lastToHear(address);
    if (lastHeard) candidates.push({ route: address, key: lastHeard });

    const policies = candidates.map(async ({ route, key }) => {
      const session = (await this.sessions.find(key)) ?? { key, overrides: {} };
      return sendPolicyOf(session, route, this.settings.current.config);
    });
    return (await Promise.all(policies)).includes('deny');
  }

  #likelySession({ channel }: Account, route: Route): string {
    const senderId = route.conversationId.replace(USER_PREFIX, '');
    const message = normaliseMessage(route, { ...route, messageId: '', senderId, text: '' }, 0);
    return destinationOf(message, this.settings.current, channel.capabilities).sessionKey;
  }
}
