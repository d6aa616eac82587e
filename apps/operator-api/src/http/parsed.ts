import type { PipeTransform } from '@nestjs/common';
import { UserError } from '@turnlane/contracts';
import type { ZodType } from 'zod';

/** A pipe that checks part of a request, and answers 400 with what is wrong. The OpenAPI document reads its schema. */
export function parsed(schema: ZodType): PipeTransform & { readonly schema: ZodType } {
  return {
    schema,
    transform(value: unknown, { data: name, type }) {
      const { data, error } = schema.safeParse(value);
      if (!error) return data;
      throw new UserError(
        error.issues.map(({ path, message }) => `${path.join('.') || (name ?? type)}: ${message}`).join('; '),
      );
    },
  };
}
