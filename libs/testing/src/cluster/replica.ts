import { Program, type Variables } from './program.js';
import { reservePort } from './reserved-port.js';

export const SERVICES = ['ingress', 'pipeline-worker', 'agent-runner', 'dispatcher'] as const;
export type Service = (typeof SERVICES)[number];

/** A `turnlane serve` process that keeps its ports when it is started again. */
export class Replica {
  program!: Program;

  private constructor(
    readonly services: readonly Service[],
    private readonly variables: Variables,
    private readonly bin: string | undefined,
  ) {}

  /** `bin` is the `bin/turnlane.mjs` of another build, to run in place of this one. */
  static async create(services: readonly Service[], variables: Variables, bin?: string): Promise<Replica> {
    const OPERATOR_PORT =
      services.includes('ingress') || variables.TURNLANE_METRICS_TOKEN ? await reservePort() : undefined;
    return new Replica(services, { ...variables, PORT: await reservePort(), OPERATOR_PORT }, bin);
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

  /** Resolves once it takes traffic. Does nothing if it runs. */
  async start(): Promise<void> {
    if (!this.isRunning) this.program = new Program(['serve', ...this.services], this.variables, undefined, this.bin);
    await this.program.waitForLine('"msg":"Ready"');
  }

  async kill(signal?: NodeJS.Signals): Promise<number | null> {
    return this.program?.kill(signal);
  }
}
