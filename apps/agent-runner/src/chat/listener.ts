/** Something that shows a run while it goes on. It hears text with reasoning, tags and tokens already taken out. */
export interface Listener {
  text?(delta: string): void;
  reasoning?(delta: string): void;
  tool?(name: string): void;
  /** A step that goes on to call tools is stored, and all its text has been heard. */
  stepEnd?(): void;
  /** What was heard since the last `stepEnd` is void. */
  restart?(): void;
  /** The model has finished, one way or another. */
  stop(): void;
}
