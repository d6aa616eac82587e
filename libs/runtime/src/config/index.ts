// What the command line needs before it starts anything. It loads neither Nest nor a store's driver.
export { type Environment, readEnvironment, storeUrl } from './environment.js';
export { examineConfigFile, loadConfig, loadConfigDocument, loadDotEnv } from './load-config.js';
