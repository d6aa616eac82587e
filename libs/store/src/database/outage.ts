import { OutageError } from '@turnlane/contracts';

/** SQLSTATE classes: connection, credentials, resources, operator action, system error; a read-only standby; a deadlock. */
const PASSING_STATE = /^(08|28|53|57|58)[0-9A-Z]{3}$|^(25006|40P01)$/;
/** Node's socket errors, and Prisma's codes for a connection, a time-out or a pool. */
const PASSING_CODE = /^E[A-Z_]{3,}$|^P10\d\d$|^P20(24|28|37)$/;
/** `pg` gives these no code. They are matched closely, since a transaction's own errors come this way too. */
const PASSING_MESSAGE =
  /^(Connection terminated|timeout exceeded when trying to connect$|timeout expired$|Query read timeout$|Client .* is not queryable$)/;

function isOutage(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return false;
  const {
    code,
    originalCode,
    message = '',
    cause,
    meta,
  } = error as Partial<Record<'code' | 'originalCode' | 'message', string>> & {
    cause?: unknown;
    meta?: { driverAdapterError?: unknown };
  };
  const known = originalCode ?? code;
  const isTransient =
    typeof known === 'string'
      ? !known.startsWith('ERR_') && (PASSING_STATE.test(known) || PASSING_CODE.test(known))
      : PASSING_MESSAGE.test(message);
  return isTransient || isOutage(cause ?? meta?.driverAdapterError);
}

/** Tells Postgres being away, or refusing for now, from a fault in a statement or its data. */
export function rethrowFromPostgres(error: unknown): never {
  throw !(error instanceof OutageError) && isOutage(error) ? new OutageError('Postgres', error) : error;
}
