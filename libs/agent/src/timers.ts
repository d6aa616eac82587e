/** Node fires a timer that is set for any longer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
