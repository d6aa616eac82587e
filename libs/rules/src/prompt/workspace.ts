import { z } from 'zod';

export const MAX_WORKSPACE_FILE_LENGTH = 1_000_000;

/** A relative path with nothing in it that could lead elsewhere, were it ever written to a disk. */
export const workspaceNameSchema = z
  .string()
  .max(200)
  .regex(
    /^[\p{L}\p{N}_][\p{L}\p{N}_. -]*(\/[\p{L}\p{N}_][\p{L}\p{N}_. -]*)*$/u,
    'must be a relative name, such as AGENTS.md or skills/tea/SKILL.md',
  );

export const workspaceTextSchema = z
  .string()
  .max(MAX_WORKSPACE_FILE_LENGTH)
  .refine((text) => text.isWellFormed() && !text.includes('\0'), 'must be text');
