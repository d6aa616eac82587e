import { describeError } from '@turnlane/contracts';
import type { Variables } from './program.js';
import type { Launch } from './replica.js';
import { Running } from './running.js';

interface Serving {
  stop(): Promise<void>;
}

type StartServices = (services: readonly string[], options: object) => Promise<Serving>;

/** What `turnlane serve` does, inside this process. It can be stopped with SIGTERM, but not killed or frozen. */
class InProcessProgram extends Running {
  readonly pid = process.pid;
  readonly #serving: Promise<Serving | void>;

  constructor(services: readonly string[], variables: Variables) {
    super();
    const { startServices } = globalThis as { startServices?: StartServices }; // Set by jest/environment.js.
    if (!startServices) throw new Error('Services run in process only under `npm test`, and not in its unit project.');

    const given = Object.entries(variables).filter(([, value]) => value !== undefined);
    const env = Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
    // A test may end with a model call that it never answers, so a stop waits for no handler.
    const embedding = { logTo: { write: (line: string) => this.addLine(line.trimEnd()) }, graceMs: 0 };
    this.#serving = startServices(services, { env, embedding }).catch((error: unknown) => this.#fail(error));
  }

  signal(name: NodeJS.Signals): void {
    if (!this.isRunning) return;
    if (name !== 'SIGTERM')
      throw new Error(`${name} needs a real process. Use Cluster.start, or call cluster.moveToProcess first.`);
    this.#serving
      .then((serving) => serving?.stop())
      .then(
        () => this.end(0),
        (error: unknown) => this.#fail(error),
      );
  }

  #fail(error: unknown): void {
    this.addLine(`error: ${describeError(error)}`);
    this.end(1);
  }
}

export const inProcess: Launch = (services, variables) => new InProcessProgram(services, variables);
