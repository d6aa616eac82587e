import type { AccountSettings } from './account-settings.js';
import { problemAt } from './config-error.js';
import type { Path } from './document.js';
import type { ChannelName } from './schema/channels.js';

type Key = keyof AccountSettings;

interface Requirement {
  /** Any one of them is enough. */
  readonly keys: readonly [Key, ...Key[]];
  /** Follows "missing." in the error. */
  readonly remedy: string;
  /** Required only where this key is set. */
  readonly onlyWith?: Key;
}

/** What a platform asks of an account's configuration. */
export interface Platform {
  /** The key that tells one account from another, and what to call its value. */
  readonly identity?: { readonly key: Key; readonly noun: string };
  readonly requires: readonly Requirement[];
  readonly defaults?: object;
  /** The shape of its ids, where people are apt to write names instead. */
  readonly ids?: RegExp;
  /** With no `identity` to go by: whether, once accounts are listed, the channel's own keys are only what they share. */
  readonly hasOnlyListedAccounts?: boolean;
}

const TOKEN = { key: 'botToken', noun: 'token' } as const;

const WEBHOOK_SECRET: Requirement = {
  keys: ['webhookSecret'],
  onlyWith: 'webhookUrl',
  remedy: 'Without it, anyone could forge messages.',
};

export const PLATFORMS: Readonly<Record<ChannelName, Platform>> = {
  webchat: { requires: [] },
  telegram: {
    identity: TOKEN,
    ids: /^-?\d+$/,
    requires: [
      { keys: ['botToken'], remedy: 'Set it, or TELEGRAM_BOT_TOKEN, to the token from @BotFather.' },
      WEBHOOK_SECRET,
    ],
  },
  slack: {
    identity: TOKEN,
    ids: /^[A-Z0-9]+$/,
    requires: [
      { keys: ['botToken'], remedy: "Set it to the app's bot token, which starts with xoxb-." },
      { keys: ['appToken', 'signingSecret'], remedy: 'Set it for Socket Mode, or signingSecret for the Events API.' },
    ],
    defaults: { defaultCoalesceMinChars: 1500 },
  },
  discord: {
    identity: { key: 'token', noun: 'token' },
    ids: /^\d+$/,
    requires: [{ keys: ['token'], remedy: "Set it to the token on the application's Bot page." }],
    defaults: { retry: { minDelayMs: 500 }, defaultCoalesceMinChars: 1500 },
  },
  whatsapp: {
    identity: { key: 'phoneNumberId', noun: 'number' },
    requires: [
      {
        keys: ['accessToken'],
        remedy: "Turnlane cannot pair with a phone by QR code. Use Meta's Cloud API, and set a system user's token.",
      },
      { keys: ['phoneNumberId'], remedy: "Set it to the business number's id, which is not the number itself." },
      { keys: ['appSecret'], remedy: "Set it to the Meta app's secret, which signs each webhook." },
      { keys: ['verifyToken'], remedy: 'Choose a random one, and give Meta the same when you subscribe the webhook.' },
    ],
    defaults: { markdown: { tables: 'bullets' } },
  },
  signal: {
    identity: { key: 'account', noun: 'number' },
    requires: [
      { keys: ['account'], remedy: 'Set it to the number that signal-cli is registered with, such as "+15550100".' },
      {
        keys: ['apiRoot'],
        remedy:
          'Turnlane does not start signal-cli from cliPath. ' +
          'Run "signal-cli daemon --http --receive-mode=on-connection" yourself, and set its address here.',
      },
    ],
    defaults: { markdown: { tables: 'bullets' }, defaultCoalesceMinChars: 1500 },
  },
  imessage: {
    identity: { key: 'apiRoot', noun: 'server' },
    requires: [
      {
        keys: ['apiRoot'],
        remedy: 'Turnlane does not start imsg from cliPath. Run a BlueBubbles server, and set its address here.',
      },
      { keys: ['password'], remedy: "Set it to the BlueBubbles server's password." },
    ],
    defaults: { debouncesGroups: false },
  },
  msteams: {
    identity: { key: 'appId', noun: 'application' },
    requires: [
      { keys: ['appId'], remedy: "Set it to the Azure bot's application id." },
      { keys: ['appPassword'], remedy: 'Set it to a client secret. Certificates and managed identities do not work.' },
      { keys: ['tenantId'], remedy: "Set it to the id of the application's tenant." },
    ],
  },
  http: {
    identity: { key: 'apiKey', noun: 'key' },
    requires: [
      { keys: ['apiKey'], remedy: 'Choose a random one for the calling application.' },
      { keys: ['callbackSecret'], onlyWith: 'callbackUrl', remedy: 'Without it, anyone could forge replies.' },
    ],
    // The key vouches for the application's users and groups.
    defaults: { dmPolicy: 'allowlist', allowFrom: ['*'], groupPolicy: 'open', textChunkLimit: 100_000 },
  },
};

/** What the account lacks, and whether it repeats one of its channel's `earlier` accounts. */
export function* checkCredentials(
  { identity, requires }: Platform,
  account: AccountSettings,
  path: Path,
  earlier: readonly AccountSettings[],
): Generator<string> {
  for (const { keys, remedy, onlyWith } of requires) {
    if (keys.some((key) => account[key] !== undefined) || (onlyWith && !account[onlyWith])) continue;
    yield problemAt([...path, keys[0]], `${onlyWith ? `required with ${onlyWith}` : 'missing'}. ${remedy}`);
  }
  if (!identity || !account[identity.key]) return;
  const { key, noun } = identity;
  const twin = earlier.find((other) => other.channel === account.channel && other[key] === account[key]);
  if (twin)
    yield problemAt([...path, key], `the account "${twin.accountId}" has the same ${noun}. Each needs its own.`);
}
