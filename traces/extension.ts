import type { z } from 'zod';

/** What a procedure or a task format adds to a trace. It declares the same to the compiler in `AddedEvents` and `AddedHeader`. */
export interface TraceExtension {
  events?: readonly z.ZodObject<{ type: z.ZodLiteral<string> }>[];
  /** Fields of the `started` event. Each is optional there. */
  header?: Record<string, z.ZodType>;
}

/** The fields that task formats add to a trial's result. Each declares its own here. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface AddedResult {}
