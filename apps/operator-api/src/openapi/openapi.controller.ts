import { Controller, Get, HttpStatus, RequestMethod } from '@nestjs/common';
import { HTTP_CODE_METADATA, METHOD_METADATA, PATH_METADATA, ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import { DiscoveryService, Reflector } from '@nestjs/core';
import { z } from 'zod';
import { Returns, type RouteDescription } from '../http/returns.js';
import { APPLICATION_PATHS } from './application-paths.js';
import { type JsonSchema, jsonSchemaOf } from './json-schema.js';

type Handler = () => unknown;

/** What Nest records about a handler's argument, under `<type>:<index>`. */
interface Argument {
  readonly data?: string;
  readonly pipes: readonly { readonly schema?: z.ZodType }[];
}

const BEARER = { type: 'http', scheme: 'bearer' };
const ERROR = {
  description: 'The token is wrong (401), the request is (400, 404), or a store is unavailable (503).',
  content: { 'application/json': { schema: jsonSchemaOf(z.object({ message: z.string() }), 'input') } },
};

/** Describes the API from its controllers, so a new route is in the document without a word more. */
@Controller('api/openapi.json')
export class OpenApiController {
  constructor(
    private readonly discovery: DiscoveryService,
    private readonly reflector: Reflector,
  ) {}

  @Get()
  @Returns({ summary: 'This document', schema: z.looseObject({}) })
  document(): object {
    const paths: Record<string, Record<string, object>> = { ...APPLICATION_PATHS };
    for (const { metatype: controller } of this.discovery.getControllers()) {
      const members = Object.values(Object.getOwnPropertyDescriptors(controller!.prototype));
      for (const { value: handler } of members as { value?: Handler }[]) {
        const method = handler && this.reflector.get<RequestMethod | undefined>(METHOD_METADATA, handler);
        if (!handler || method === undefined) continue;
        const segments = [controller!, handler].map((target) => this.reflector.get<string>(PATH_METADATA, target));
        const path = `/${segments.join('/')}`.replace(/\/+(?=\/|$)/g, '').replace(/:(\w+)/g, '{$1}');
        if (!path.startsWith('/api/')) continue;
        (paths[path] ??= {})[RequestMethod[method].toLowerCase()] = {
          ...requestOf(controller!, handler),
          ...this.#responsesOf(handler, method),
        };
      }
    }
    return {
      openapi: '3.1.0',
      info: { title: 'Turnlane API', version: '1' },
      security: [{ token: [] }],
      components: { securitySchemes: { token: BEARER, apiKey: BEARER } },
      paths,
    };
  }

  #responsesOf(handler: Handler, method: RequestMethod): object {
    const returns = this.reflector.get<RouteDescription | undefined>(Returns.KEY, handler);
    const { summary, schema = z.unknown(), isStream } = returns ?? {};
    const status =
      this.reflector.get<number | undefined>(HTTP_CODE_METADATA, handler) ??
      (method === RequestMethod.POST ? HttpStatus.CREATED : HttpStatus.OK);
    const content = {
      [isStream ? 'text/event-stream' : 'application/json']: { schema: jsonSchemaOf(schema, 'output') },
    };
    return { summary, responses: { [status]: { description: 'Done.', content }, default: ERROR } };
  }
}

function requestOf(controller: object, { name }: Handler): object {
  const args = (Reflect.getMetadata(ROUTE_ARGS_METADATA, controller, name) ?? {}) as Record<string, Argument>;
  const argumentsOf = (type: RouteParamtypes): JsonSchema[] =>
    Object.entries(args)
      .filter(([key]) => key.startsWith(`${type}:`))
      .map(([, { data: field, pipes }]) => {
        const schema = pipes.find((pipe) => pipe.schema)?.schema ?? (field ? z.string() : z.unknown());
        return jsonSchemaOf(field ? z.object({ [field]: schema }) : schema, 'input');
      });
  const parameters = (type: RouteParamtypes, place: string): object[] =>
    argumentsOf(type).flatMap(({ properties = {}, required = [] }) =>
      Object.entries(properties).map(([name, schema]) => ({
        name,
        in: place,
        required: required.includes(name),
        schema,
      })),
    );

  const [body] = argumentsOf(RouteParamtypes.BODY);
  return {
    parameters: [...parameters(RouteParamtypes.PARAM, 'path'), ...parameters(RouteParamtypes.QUERY, 'query')],
    requestBody: body && { content: { 'application/json': { schema: body } } },
  };
}
