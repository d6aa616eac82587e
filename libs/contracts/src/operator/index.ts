// The requests and responses of the operator API. It imports nothing of Node's, so a browser can use it too.
export * from './agents.js';
export * from './chat.js';
export * from './explanations.js';
export * from './reviews.js';
export * from './sessions.js';
export * from './status.js';
export * from './takeover.js';
export * from './usage.js';
