// The scripts of package.json. Like the rest of this folder, they run on Node 20 with nothing installed.
import { installLockedPackages, prepareSources } from './build.mjs';
import { provideDeployTools, provideScaleTools } from './check-tools.mjs';
import { exitOnFailure, run, step } from './child.mjs';
import { develop } from './dev.mjs';
import { buildReleases } from './releases.mjs';
import { ALL_STORES, setUp, storesToStart } from './setup.mjs';

const JEST = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', 'node_modules/.bin/jest'];
const PRETTIER = 'node_modules/.bin/prettier';

/** Each resolves to an exit code, or to nothing for success. */
const SCRIPTS = {
  async build() {
    await setUp();
  },

  async start(args) {
    const node = await setUp({ stores: storesToStart() });
    return run(node, ['bin/turnlane.mjs', 'up', ...args]);
  },

  dev: develop,

  async test(args) {
    const node = await setUp({ stores: ALL_STORES });
    return run(node, [...JEST, ...args]);
  },

  async 'test:unit'(args) {
    const node = await setUp({ prepare: prepareSources });
    return run(node, [...JEST, ...args, '--selectProjects=unit']);
  },

  async chaos(args) {
    const node = await setUp({ stores: ALL_STORES });
    return run(node, ['libs/chaos/dist/main.js', ...args]);
  },

  async 'check:deploy'(args) {
    const node = await setUp({ stores: ALL_STORES });
    await provideDeployTools();
    const code = await run(node, [...JEST, '--config=jest.deploy.config.js', ...args]);
    return code === 0 && args.length === 0 ? SCRIPTS['check:scale']([]) : code;
  },

  async bench(args) {
    const node = await setUp({ stores: ALL_STORES });
    return run(node, ['bench/main.mjs', ...args]);
  },

  async 'check:scale'(args) {
    const node = await setUp({ stores: ALL_STORES });
    await provideScaleTools();
    return run(node, [...JEST, '--config=jest.scale.config.js', ...args]);
  },

  async 'check:upgrade'(args) {
    const node = await setUp({ stores: ALL_STORES });
    const env = {
      ...process.env,
      TURNLANE_RELEASE_BUILDS: await buildReleases(node),
      TURNLANE_RECORD_FIXTURES: String(args.includes('--record')),
    };
    const forJest = args.filter((arg) => arg !== '--record');
    return run(node, [...JEST, '--config=jest.upgrade.config.js', ...forJest], { env });
  },

  async lint() {
    const node = await setUp(); // Building checks the types.
    // ESLint skips the rule on module boundaries unless Nx has cached the project graph.
    await step('Mapping the projects', node, ['node_modules/.bin/nx', 'show', 'projects']);
    await step('Linting', node, ['node_modules/.bin/eslint', '--max-warnings=0', '.']);
    const folders = ['apps', 'bench', 'bin', 'examples', 'infra', 'launcher', 'libs', 'scripts'];
    await step('Looking for import cycles', node, ['node_modules/.bin/depcruise', ...folders]);
    await step('Checking the formatting', node, [PRETTIER, '--check', '.']);
  },

  async format() {
    const node = await setUp({ prepare: installLockedPackages });
    return run(node, [PRETTIER, '--write', '--list-different', '.']);
  },
};

const [name, ...args] = process.argv.slice(2);
process.exitCode = await SCRIPTS[name](args).catch(exitOnFailure);
