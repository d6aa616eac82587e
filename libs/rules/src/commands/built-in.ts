import { CHILD_COMMANDS } from './built-in/children.js';
import { MANAGEMENT_COMMANDS } from './built-in/management.js';
import { OPTION_COMMANDS } from './built-in/options.js';
import { SESSION_COMMANDS } from './built-in/session.js';
import { STATUS_COMMANDS } from './built-in/status.js';
import { TOOL_COMMANDS } from './built-in/tools.js';
import { CommandRegistry } from './registry.js';

const COMMANDS = [
  ...STATUS_COMMANDS,
  ...SESSION_COMMANDS,
  ...OPTION_COMMANDS,
  ...MANAGEMENT_COMMANDS,
  ...CHILD_COMMANDS,
  ...TOOL_COMMANDS,
];

export type BuiltInName = (typeof COMMANDS)[number]['name'];

/** Matching, help, the platforms' menus and the docs page all come from this. */
export const BUILT_IN_COMMANDS = new CommandRegistry(COMMANDS);
