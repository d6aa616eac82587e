export { dispatcherFor, proxyAgent, routingDispatcher } from './dispatchers.js';
export { proxyFor } from './proxy-rule.js';
export { relayWebSocket } from './web-socket-relay.js';
