export * from './budgets.js';
export * from './input.js';
export * from './sender.js';
export * from './metering.js';
export * from './run-cap.js';
