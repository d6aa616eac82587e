import { Reflector } from '@nestjs/core';
import type { ZodType } from 'zod';

export interface RouteDescription {
  readonly summary: string;
  readonly schema: ZodType;
  /** The schema is that of each server-sent event. */
  readonly isStream?: boolean;
}

/** Describes a route in the OpenAPI document. Its request is read from the `parsed` pipes. */
export const Returns = Reflector.createDecorator<RouteDescription>();
