export { normaliseMessage } from './normalise.js';
export { fromPluginEvent } from './plugin-message.js';
export { addChannel, findChannel, opensDirectChats } from './registry.js';
export { secretsMatch } from './secrets.js';
export { storable } from './storable.js';
