import { isRecord, type ModelSettings, valueAt } from '@turnlane/contracts';
import type { ToolDefinition } from '../model.js';

type Schema = ToolDefinition['parameters'];

const COMBINERS = ['allOf', 'anyOf', 'oneOf'] as const;
/** Providers refuse these at the root of a tool's schema, and take them anywhere below it. */
const REFUSED_AT_ROOT = new Set([...COMBINERS, '$ref', 'not', 'enum', 'const', 'if', 'then', 'else']);
/** Their values are examples of data, in which a key means nothing. */
const DATA_KEYWORDS = new Set(['default', 'examples', 'enum', 'const']);

const accepted = new WeakMap<Schema, Schema>();

/** How many tools one request may offer. A server that is not known is held to OpenAI's limit, as most copy it. */
export function toolLimitOf({ api, compat }: ModelSettings): number {
  if (compat?.supportsTools === false) return 0;
  if (api.startsWith('google')) return 512;
  return ['anthropic-messages', 'bedrock-converse-stream', 'ollama'].includes(api) ? Infinity : 128;
}

/** The tool with a schema that providers take. It may allow more than the original, which the tool itself checks. */
export function acceptableTool(tool: ToolDefinition): ToolDefinition {
  const { name, description, parameters: original } = tool;
  let parameters = accepted.get(original);
  if (!parameters) accepted.set(original, (parameters = withItems(asObject(original, original, [])) as Schema));
  return { name, description, parameters };
}

/** One object that has the properties of every alternative, and requires those that all of them require. */
function asObject(schema: Schema, root: Schema, within: readonly Schema[]): Schema {
  const objectsOf = (parts: unknown): Schema[] =>
    (Array.isArray(parts) ? parts : [])
      .filter((part): part is Schema => isRecord(part) && !within.includes(part))
      .map((part) => asObject(part, root, [...within, schema]));
  const target = typeof schema.$ref === 'string' ? valueAt(root, ...schema.$ref.split('/').slice(1)) : undefined;
  const demanded = [schema, ...objectsOf([target]), ...objectsOf(schema.allOf)];
  const alternatives = [...objectsOf(schema.anyOf), ...objectsOf(schema.oneOf)];

  const inAll = alternatives.map(requiredOf).reduce((all, own) => all.intersection(own), requiredOf(alternatives[0]));
  const required = demanded.map(requiredOf).reduce((all, own) => all.union(own), inAll);
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([keyword]) => !REFUSED_AT_ROOT.has(keyword))),
    type: 'object',
    properties: propertiesOf([...demanded, ...alternatives]),
    ...(required.size > 0 && { required: [...required] }),
  };
}

function requiredOf(schema: Schema | undefined): Set<unknown> {
  return new Set(Array.isArray(schema?.required) ? schema.required : []);
}

function propertiesOf(schemas: readonly Schema[]): Schema {
  const entries = schemas.flatMap(({ properties }) => (isRecord(properties) ? Object.entries(properties) : []));
  return Object.fromEntries(
    [...Map.groupBy(entries, ([name]) => name)].map(([name, versions]) => {
      const anyOf = [...new Map(versions.map(([, version]) => [JSON.stringify(version), version])).values()];
      return [name, anyOf.length > 1 ? { anyOf } : anyOf[0]];
    }),
  );
}

/** OpenAI and Google refuse a list that does not say what it holds. */
function withItems(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withItems);
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, DATA_KEYWORDS.has(key) ? child : withItems(child)]);
  const isBareList = [value.type].flat().includes('array') && !value.items;
  return { ...Object.fromEntries(entries), ...(isBareList && { items: {} }) };
}
