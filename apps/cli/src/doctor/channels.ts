import { findChannel } from '@turnlane/channels';
import {
  type AccountSettings,
  type ChannelAdapter,
  type ChannelHost,
  describeError,
  type Log,
  type Settings,
} from '@turnlane/contracts';
import type { Finding } from './finding.js';

const TIMEOUT_MS = 20_000;

export async function checkChannels({ accounts }: Settings, log: Log): Promise<Finding[]> {
  // A probe keeps and publishes nothing, so it needs no store.
  const nothing = (): Promise<undefined> => Promise.resolve(undefined);
  const host: ChannelHost = { publish: nothing, recall: nothing, remember: nothing, noteConnected() {}, log };
  return (await Promise.all(accounts.map((account) => checkAccount(account, host)))).flat();
}

async function checkAccount(account: AccountSettings, host: ChannelHost): Promise<Finding | []> {
  const subject = `channel ${account.channel}/${account.accountId}`;
  let adapter: ChannelAdapter | undefined;
  try {
    adapter = await findChannel(account.channel)?.connect(account, host);
    const name = await adapter?.probe?.(AbortSignal.timeout(TIMEOUT_MS));
    return name === undefined ? [] : { level: 'ok', subject, text: `The platform knows it as ${name}.` };
  } catch (error) {
    const mend = `Check the credentials and the address under channels.${account.channel}.`;
    return { level: 'problem', subject, text: describeError(error), mend };
  } finally {
    await adapter?.close?.();
  }
}
