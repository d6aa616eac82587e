import type { ModelApi } from '../schema/models.js';

/** Each is for a million tokens. */
export interface Rates {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

export interface Prices extends Rates {
  /** Rates for the whole of a call whose prompt is longer than a threshold. */
  readonly tiers?: readonly (Rates & { readonly inputTokensAbove: number })[];
}

export interface CatalogModel {
  readonly provider: string;
  readonly id: string;
  readonly api: ModelApi;
  readonly baseUrl: string;
  readonly contextWindow: number;
  readonly maxTokens: number;
  readonly reasoning: boolean;
  readonly thinkingLevelMap?: Readonly<Record<string, string | null | undefined>>;
  readonly input: readonly ('text' | 'image')[];
  readonly cost: Prices;
  readonly compat?: object;
}

export interface CatalogProvider {
  /** Unset if each customer has an address of their own, as at Azure, or each protocol has one. */
  readonly baseUrl?: string;
  /** The API of most of its models. */
  readonly api: ModelApi;
  readonly models: readonly CatalogModel[];
  /** The variable that usually holds its key. */
  readonly keyVariable?: string;
  /** Set if the environment has credentials for it. They need not be a key. */
  readonly credentials?: { readonly apiKey?: string; readonly secrets: readonly string[] };
}

/** What is known of providers without any configuration, by their ids. */
export type ProviderCatalog = ReadonlyMap<string, CatalogProvider>;

const inVersionOrder = new Intl.Collator('en', { numeric: true }).compare;

/**
 * The model itself or else, for one that is newer than the catalogue, the newest before it with the most similar id.
 * The two ids must agree in whatever `stem` matches of `id`.
 */
export function nearestModel(models: readonly CatalogModel[], id: string, stem: RegExp): CatalogModel | undefined {
  const exact = models.find((model) => model.id === id);
  if (exact) return exact;
  for (let length = id.length; length >= (stem.exec(id)?.[0].length || Infinity); length--) {
    const relatives = models.filter((model) => model.id.startsWith(id.slice(0, length)));
    relatives.sort((one, other) => inVersionOrder(one.id, other.id));
    if (!relatives[0]) continue;
    const nearest = relatives.findLast((model) => inVersionOrder(model.id, id) < 0) ?? relatives[0];
    return generationOf(nearest.id) > generationOf(id) ? undefined : nearest;
  }
  return undefined;
}

/** NaN for an id without a number, which is then neither older nor newer than any. */
function generationOf(id: string): number {
  return Number(/(?<!\d)\d{1,2}(?![\db])/.exec(id)?.[0]);
}

/** Whether `address` is `base`, or a path below it. */
export function isUnder(address: string, base: string | undefined): boolean {
  return !!base && `${address}/`.startsWith(`${base}/`);
}

/** The provider whose API is at this address. */
export function providerAt(catalog: ProviderCatalog, address: string): string | undefined {
  return catalog.keys().find((id) => catalog.get(id)!.models.some(({ baseUrl }) => isUnder(address, baseUrl)));
}
