import type { ChannelStatus } from '@turnlane/contracts/operator';
import type { Command } from 'commander';
import { callOperator } from '../operator-client.js';
import { withProgress } from '../progress.js';
import { ago, JSON_OPTION, type OutputOptions, print, table } from '../terminal.js';

export function addChannels(program: Command): void {
  program
    .command('channels')
    .description('look at the channel accounts')
    .command('status', { isDefault: true })
    .description('show whether each is connected, its last messages and its last error')
    .option('--probe', 'ask each platform, and show where the latest conversation is routed')
    .option(...JSON_OPTION)
    .action(async (options: OutputOptions & { probe?: boolean }) => {
      const asked = callOperator<ChannelStatus[]>('GET', ['channels'], { query: { probe: options.probe } });
      const accounts = await withProgress(() => 'Asking the platforms', asked);
      print(options, accounts, table(accounts.map(channelRow), ''));
      if (accounts.some(({ probe }) => probe?.outcome === 'failed')) process.exitCode = 1;
    });
}

function channelRow(account: ChannelStatus): Record<string, string> {
  const { channel, accountId, isConnected, lastInAt, lastOutAt, lastError, probe } = account;
  return {
    ACCOUNT: `${channel}/${accountId}`,
    CONNECTED: isConnected ? 'yes' : 'no',
    'LAST IN': ago(lastInAt),
    'LAST OUT': ago(lastOutAt),
    ...(probe && {
      AGENT: probe.latest?.agentId ?? '-',
      SESSION: probe.latest?.sessionKey ?? '-',
      PROBE: probe.outcome === 'unsupported' ? '-' : `${probe.outcome}: ${probe.detail}`,
    }),
    'LAST ERROR': lastError ? `${ago(lastError.at)}: ${lastError.message}` : '-',
  };
}
