import { setTimeout as sleep } from 'node:timers/promises';
import type { SpanExporter } from '@opentelemetry/sdk-trace-node';
import { UserError } from '@turnlane/contracts';

/** A healthy collector takes the last spans in far less. One that hangs must not hold up a deploy. */
const FLUSH_LIMIT_MS = 1000;

const EXPORTERS = new Map<string, () => Promise<SpanExporter>>([
  ['otlp', async () => new (await import('@opentelemetry/exporter-trace-otlp-http')).OTLPTraceExporter()],
  ['zipkin', async () => new (await import('@opentelemetry/exporter-zipkin')).ZipkinExporter()],
]);

export interface Telemetry {
  shutdown(): Promise<void>;
}

/** Exports traces if asked to. Otherwise the SDK is never loaded, and a span costs next to nothing. */
export async function startTelemetry(env: NodeJS.ProcessEnv, serviceName: string): Promise<Telemetry | undefined> {
  const hasEndpoint = env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
  const name = env.OTEL_TRACES_EXPORTER || (hasEndpoint ? 'otlp' : 'none');
  if (name === 'none' || env.OTEL_SDK_DISABLED === 'true') return undefined;
  const createExporter = EXPORTERS.get(name);
  if (!createExporter) throw new UserError(`OTEL_TRACES_EXPORTER is "${name}", but must be otlp, zipkin or none.`);

  const [{ BatchSpanProcessor, NodeTracerProvider }, exporter, resources] = await Promise.all([
    import('@opentelemetry/sdk-trace-node'),
    createExporter(),
    import('@opentelemetry/resources'),
  ]);
  const provider = new NodeTracerProvider({
    resource: resources
      .defaultResource()
      .merge(resources.resourceFromAttributes({ 'service.name': serviceName, 'service.namespace': 'turnlane' }))
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    spanProcessors: [new BatchSpanProcessor(exporter)],
  });
  provider.register();
  return { shutdown: () => Promise.race([provider.shutdown(), sleep(FLUSH_LIMIT_MS, undefined, { ref: false })]) };
}
