import { sessionOverridesSchema, turnSchema, UserError, workSchema } from '@turnlane/contracts';
import { type Command, type DirectiveContext, type Role, usageOf } from '@turnlane/rules';
import type { Account } from '@turnlane/runtime';
import type { Records } from '@turnlane/store';
import { z } from 'zod';
import { type Admitted, admittedSchema } from '../inbound/admitted.js';

/** One use of a command, by a sender who may use it. */
export interface Call extends Readonly<Admitted>, DirectiveContext {
  readonly command: Command;
  readonly args: string;
  readonly role: Role;
  readonly account: Account;
}

/** What follows from a command. All of it is safe to repeat, which a replay does. */
export const resultSchema = z.object({
  reply: z.string().optional(),
  turn: z
    .object({ text: z.string(), overrides: sessionOverridesSchema.optional(), internal: admittedSchema.shape.internal })
    .optional(),
  /** Slow work for a runner, which replies when it is done. */
  task: workSchema.optional(),
  /** The event that hooks are told of. */
  hook: z.enum(['command:new', 'command:reset', 'command:stop']).optional(),
  /** What the other replicas should look at now. */
  changed: z.enum(['session', 'config', 'answer']).optional(),
  /** The keys of other sessions that have changed. */
  changedSessions: z.array(z.string()).optional(),
  /** Turns for any session, which are complete as they are. */
  handOvers: z.array(z.object({ sessionKey: z.string(), id: z.string(), payload: turnSchema })).optional(),
  /** Processes that started before this time are to restart. */
  restartAt: z.number().optional(),
});
export type Result = z.infer<typeof resultSchema>;

/** Writes, which happen once, in a transaction. Use `records` alone: waiting there for a second connection can deadlock. */
export type Effect = (records: Records) => Promise<Result>;

/** A string is just a reply. */
export type Outcome = string | Result | Effect;

/** Reads what it needs and changes nothing itself. A `UserError`, from it or from its effect, becomes the reply. */
export type Handler = (call: Call) => Outcome | Promise<Outcome>;

export function usageError({ command }: Pick<Call, 'command'>): UserError {
  return new UserError(usageOf(command));
}
