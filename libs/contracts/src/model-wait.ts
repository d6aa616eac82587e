import { z } from 'zod';

/** The name of a note on a session's lane, which says that its next run waits for a model. */
export const MODEL_WAIT = 'model-wait';

export const modelWaitSchema = z.object({
  runId: z.string(),
  /** How many steps the run had stored. One that has got further since begins a new wait. */
  steps: z.number(),
  /** On the lanes' clock. */
  since: z.number(),
  failsAt: z.number(),
  /** Calls that this run has itself made in vain. */
  failures: z.number(),
  /** The refs of models that have refused the run, and are not asked again. */
  refusedBy: z.array(z.string()),
  /** The conversations that have been told of the delay. */
  told: z.array(z.string()),
  /** What is wrong with each model, for the operator. */
  detail: z.string(),
});
export type ModelWait = z.infer<typeof modelWaitSchema>;
