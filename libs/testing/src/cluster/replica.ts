import { Program, type Variables } from './program.js';
import { reservePort } from './reserved-port.js';
import type { Running } from './running.js';

export const SERVICES = ['ingress', 'pipeline-worker', 'agent-runner', 'dispatcher'] as const;
export type Service = (typeof SERVICES)[number];

export type Launch = (services: readonly Service[], variables: Variables) => Running;

/** Launches `turnlane serve` of this build, or of the one whose `bin/turnlane.mjs` is given. */
export function asProcess(bin?: string): Launch {
  return (services, variables) => new Program(['serve', ...services], variables, undefined, bin);
}

/** Some of the services, which keep their ports when they are started again. */
export class Replica {
  program!: Running;

  private constructor(
    readonly services: readonly Service[],
    private readonly variables: Variables,
    private readonly launch: Launch,
  ) {}

  static async create(services: readonly Service[], variables: Variables, launch = asProcess()): Promise<Replica> {
    const OPERATOR_PORT =
      services.includes('ingress') || variables.TURNLANE_METRICS_TOKEN ? await reservePort() : undefined;
    return new Replica(services, { ...variables, PORT: await reservePort(), OPERATOR_PORT }, launch);
  }

  get isRunning(): boolean {
    return this.program?.isRunning ?? false;
  }

  get url(): string {
    return `http://127.0.0.1:${this.variables.PORT}`;
  }

  get operatorUrl(): string {
    return `http://127.0.0.1:${this.variables.OPERATOR_PORT}`;
  }

  /** Resolves once it takes traffic. Does nothing if it runs. `launch` holds for this start alone. */
  async start(launch = this.launch): Promise<void> {
    if (!this.isRunning) this.program = launch(this.services, this.variables);
    await this.program.waitForLine('"msg":"Ready"');
  }

  /** Ends it in the quickest way that it allows. */
  async discard(): Promise<void> {
    await this.kill(this.program instanceof Program ? 'SIGKILL' : 'SIGTERM');
  }

  async kill(signal?: NodeJS.Signals): Promise<number | null> {
    return this.program?.kill(signal);
  }
}
