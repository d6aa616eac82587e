import type { AccountOf, Channel } from '@turnlane/contracts';
import { capabilities } from './capabilities.js';

export const discord: Channel<AccountOf<'discord'>> = {
  id: 'discord',
  label: 'Discord',
  capabilities,
  async connect(settings, host) {
    const { connectDiscord } = await import('./adapter.js');
    return connectDiscord(settings, host);
  },
};
