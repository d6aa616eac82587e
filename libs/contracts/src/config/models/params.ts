import { isRecord } from '../document.js';

type Document = Readonly<Record<string, unknown>>;

/** What `params` asks of a request. */
export interface RequestParams {
  readonly temperature?: number;
  readonly maxTokens?: number;
  readonly cacheRetention?: 'none' | 'short' | 'long';
  /** Fields in the provider's own words. */
  readonly extra: Document;
}

/** OpenClaw keeps switches of its own runtime in `params` too. They are in camel case, and providers' fields are not. */
const PROVIDER_FIELD = /^(?!extra_body$)(seed|stop|think|[a-z]+(_[a-z\d]+)+)$/;
const RETENTIONS = ['none', 'short', 'long'] as const;

const asNumber = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

export function readParams(params: Document = {}): RequestParams {
  const { temperature, maxTokens, cacheRetention, topP, extra_body: body = params.extraBody } = params;
  return {
    temperature: asNumber(temperature),
    maxTokens: asNumber(maxTokens),
    cacheRetention: RETENTIONS.find((retention) => retention === cacheRetention),
    extra: {
      ...(typeof topP === 'number' && { top_p: topP }),
      ...Object.fromEntries(Object.entries(params).filter(([key]) => PROVIDER_FIELD.test(key))),
      ...(isRecord(body) && body),
    },
  };
}

/** The keys that change no request. */
export function unusedParams(params: Document = {}): string[] {
  const nothing = JSON.stringify(readParams());
  return Object.keys(params).filter((key) => JSON.stringify(readParams({ [key]: params[key] })) === nothing);
}
