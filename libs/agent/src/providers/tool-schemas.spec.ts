import { expect, it } from '@jest/globals';
import { acceptableTool } from './tool-schemas.js';

const accepted = (parameters) => acceptableTool({ name: 't', description: '', parameters }).parameters;
const action = (name, properties) => ({
  type: 'object',
  properties: { action: { const: name }, ...properties },
  required: ['action', ...Object.keys(properties)],
});
const text = { type: 'string' };

it('joins alternatives, and requires only what all of them do', () => {
  expect(accepted({ oneOf: [action('get', { id: text }), action('find', { name: text })] })).toEqual({
    type: 'object',
    properties: { action: { anyOf: [{ const: 'get' }, { const: 'find' }] }, id: text, name: text },
    required: ['action'],
  });
});

it('follows references at the root, keeps their definitions, and survives a loop', () => {
  const $defs = { node: { allOf: [{ $ref: '#/$defs/node' }, action('add', { child: { $ref: '#/$defs/node' } })] } };
  expect(accepted({ $ref: '#/$defs/node', $defs })).toEqual({
    $defs,
    ...action('add', { child: { $ref: '#/$defs/node' } }),
  });
});

it('says what a list holds and what an object has, and leaves data alone', () => {
  const data = { default: { type: 'array' } };
  expect(accepted({ properties: { tags: { type: 'array' }, shape: data } }).properties).toEqual({
    tags: { type: 'array', items: {} },
    shape: data,
  });
  expect(accepted({ type: 'object' })).toEqual({ type: 'object', properties: {} });
});
