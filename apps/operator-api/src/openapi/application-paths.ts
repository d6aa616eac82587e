import {
  acceptedMessageSchema,
  applicationIdSchema,
  applicationMessageSchema,
  applicationReplySchema,
  idempotencyKeySchema,
} from '@turnlane/contracts';
import { z } from 'zod';
import { jsonSchemaOf } from './json-schema.js';

const content = (schema: z.ZodType, type = 'application/json'): object => ({
  [type]: { schema: jsonSchemaOf(schema, 'input') },
});

const parameter = (name: string, place: string, schema: z.ZodType, required = false): object => ({
  name,
  in: place,
  required,
  schema: jsonSchemaOf(schema, 'input'),
});

const ACCESS = {
  security: [{ apiKey: [] }],
  servers: [
    { url: '{origin}', description: 'The public port.', variables: { origin: { default: 'http://127.0.0.1:8480' } } },
  ],
};

const ERROR = {
  description:
    'The key is wrong (401), the request is (400, 413), or it must be repeated after `Retry-After` (429, 503).',
  content: content(z.object({ message: z.string() })),
};

/** The routes for applications. They are on the public port and read raw bodies, so no pipe describes them. */
export const APPLICATION_PATHS = {
  '/v1/messages': {
    post: {
      ...ACCESS,
      summary: "Post a message from one of the application's users",
      parameters: [parameter('Idempotency-Key', 'header', idempotencyKeySchema, true)],
      requestBody: { required: true, content: content(applicationMessageSchema) },
      responses: { 202: { description: 'It is durable.', content: content(acceptedMessageSchema) }, default: ERROR },
    },
  },
  '/v1/replies': {
    get: {
      ...ACCESS,
      summary: 'Follow the replies in one conversation, or in all of them',
      parameters: [
        parameter('conversation', 'query', applicationIdSchema),
        parameter('Last-Event-ID', 'header', z.string()),
      ],
      responses: {
        200: {
          description: 'A `reply` event for each, and a `gap` event where some may have been missed.',
          content: content(applicationReplySchema, 'text/event-stream'),
        },
        default: ERROR,
      },
    },
  },
};
