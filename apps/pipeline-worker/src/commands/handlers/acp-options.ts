import { isAbsolute } from 'node:path';
import { type ChildOptions, PERMISSION_PROFILES, UserError } from '@turnlane/contracts';
import { splitFirstWord } from '@turnlane/rules';

const MAX_VALUE_LENGTH = 1000;
const MAX_SETTINGS = 50;

type Change = Partial<Record<keyof ChildOptions, unknown>>;

/** What each of the `/acp` actions that set an option makes of its arguments. Null removes an option. */
export const OPTION_ACTIONS: ReadonlyMap<string, (args: string, options: ChildOptions) => Change> = new Map(
  Object.entries<(args: string, options: ChildOptions) => Change>({
    model: (args, options) => withSetting(options, 'model', args),
    set: (args, options) => withSetting(options, ...splitFirstWord(args)),
    'set-mode': (args) => ({ mode: checked(args) }),
    cwd: (args) => ({ cwd: directory(args) }),
    permissions: (args) => {
      const permissions = PERMISSION_PROFILES.find((profile) => profile === args.toLowerCase());
      if (permissions) return { permissions };
      throw new UserError(`Write one of ${PERMISSION_PROFILES.join(', ')}.`);
    },
    timeout: (args) => {
      if (/^\d{1,7}$/.test(args)) return { timeoutSeconds: Number(args) };
      throw new UserError('Write a number of seconds, or 0 for no limit.');
    },
    'reset-options': () => ({ mode: null, settings: null, permissions: null, timeoutSeconds: null }),
  }),
);

export function directory(path: string): string {
  if (!isAbsolute(path)) throw new UserError('Write an absolute path, as the runners see it.');
  return checked(path);
}

export function describeOptions(options: ChildOptions): string {
  const { harness, cwd, mode, settings = {}, permissions = 'ask', timeoutSeconds } = options;
  return [
    `Harness: ${harness}`,
    `Directory: ${cwd ?? 'a temporary one'}`,
    `Mode: ${mode ?? "the harness's own"}`,
    ...Object.entries(settings).map(([name, value]) => `Option ${name}: ${value}`),
    `Permissions: ${permissions}`,
    `Time limit: ${timeoutSeconds === undefined ? "the agent's" : timeoutSeconds === 0 ? 'none' : `${timeoutSeconds} s`}`,
  ].join('\n');
}

function withSetting(options: ChildOptions, name: string, value: string): Change {
  const settings = { ...options.settings, [checked(name)]: checked(value) };
  if (Object.keys(settings).length > MAX_SETTINGS)
    throw new UserError(`A session takes ${MAX_SETTINGS} options at most.`);
  return { settings };
}

function checked(value: string): string {
  if (value !== '' && value.length <= MAX_VALUE_LENGTH && !/[\p{Cc}\p{Cs}]/u.test(value)) return value;
  throw new UserError(`Write a value of one line, and ${MAX_VALUE_LENGTH} characters at most. See /acp help.`);
}
