import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { TestEnvironment } from 'jest-environment-node';

const BUNDLE = new URL('../apps/cli/dist/bundle/index.js', import.meta.url);

/** A test that fails after this long has given up waiting for something. */
const GAVE_UP_MS = 60_000;

/** Lends a spec file the built services, and sees to it that a file which fails still ends. */
export default class Environment extends TestEnvironment {
  #children = [];
  #hasGivenUp = false;
  #onChild = ({ process: child }) => this.#children.push(child);

  constructor(config, context) {
    super(config, context);
    const project = config.projectConfig.displayName?.name;
    this.global.process.env.TURNLANE_TEST_PROJECT = project;
    // This module is outside Jest's sandbox, so a worker loads the bundle once and not once for each file.
    if (project !== 'unit')
      this.global.startServices = async (...args) => (await import(BUNDLE)).startServices(...args);
    subscribe('child_process', this.#onChild);
  }

  /** The tests of a file share a cluster. If that is stuck, each further test would wait a minute to say the same. */
  handleTestEvent({ name, test }) {
    if (name === 'test_done' && test.errors.length > 0 && test.duration >= GAVE_UP_MS) this.#hasGivenUp = true;
    if (name === 'test_start' && this.#hasGivenUp) test.mode = 'skip';
  }

  /** A test that fails may never reach its clean-up, and a process that it leaves would outlive the run. */
  async teardown() {
    unsubscribe('child_process', this.#onChild);
    for (const child of this.#children) if (child.pid) child.kill('SIGKILL');
    await super.teardown();
  }
}
