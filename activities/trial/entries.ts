import type { Step } from '../../dags/steps.js';
import type { Blobs } from '../../store/blobs.js';
import type { EventBody } from '../../traces/events.js';

const INLINE_BYTES = 8 * 1024;
/** No field that a workflow reads is longer. */
const INLINE_FIELD_BYTES = 1024;

/** An event on its way through a workflow to the trace. If it is large, its bulky fields travel by reference. */
export type Entry = Step & { bulk?: string };

export async function pack(event: EventBody, blobs: Blobs): Promise<Entry> {
  if (JSON.stringify(event).length <= INLINE_BYTES) return event as Step;
  const fields = Object.entries(event);
  const isBulky = ([, value]: [string, unknown]): boolean => (JSON.stringify(value)?.length ?? 0) > INLINE_FIELD_BYTES;
  const bulk = await blobs.putJson(Object.fromEntries(fields.filter(isBulky)));
  return { ...(Object.fromEntries(fields.filter((field) => !isBulky(field))) as Step), bulk };
}

/** The trace checks the result before it writes it. */
export async function unpack({ bulk, ...step }: Entry, blobs: Blobs): Promise<EventBody> {
  return { ...step, ...(bulk ? await blobs.getJson<object>(bulk) : {}) } as EventBody;
}
