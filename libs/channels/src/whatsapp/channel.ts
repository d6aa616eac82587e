import type { AccountOf, Channel } from '@turnlane/contracts';
import { capabilities } from './capabilities.js';

export const whatsapp: Channel<AccountOf<'whatsapp'>> = {
  id: 'whatsapp',
  label: 'WhatsApp',
  capabilities,
  async connect(settings, host) {
    const { connectWhatsApp } = await import('./adapter.js');
    return connectWhatsApp(settings, host);
  },
};
