export { type ClusterOptions, OPERATOR_TOKEN, SHORT_LEASE_MS } from './cluster-options.js';
export { Cluster, withoutEnvelope } from './cluster.js';
export { eventually } from './eventually.js';
export { Program, runTurnlane } from './program.js';
export { Replica, type Service, SERVICES } from './replica.js';
export { reservePort } from './reserved-port.js';
