import type { Step } from '../dags/steps.js';
import type { Blobs } from '../store/blobs.js';
import type { EventBody } from '../traces/events.js';

const INLINE_BYTES = 8 * 1024;
const BULKY_FIELDS = [
  'units',
  'nodes',
  'edges',
  'texts',
  'changedFiles',
  'patches',
  'authoredTests',
  'protectedChanges',
  'upstream',
  'unreached',
  'renamed',
  'earlier',
  'failures',
  'text',
  'brief',
  'calls',
  'returned',
];

/** An event on its way through a workflow to the trace. If it is large, its bulky fields travel by reference. */
export type Entry = Step & { bulk?: string };

export async function pack(event: EventBody, blobs: Blobs): Promise<Entry> {
  if (JSON.stringify(event).length <= INLINE_BYTES) return event;
  const fields = Object.entries(event);
  const bulk = await blobs.putJson(Object.fromEntries(fields.filter(([name]) => BULKY_FIELDS.includes(name))));
  return { ...(Object.fromEntries(fields.filter(([name]) => !BULKY_FIELDS.includes(name))) as Step), bulk };
}

/** The trace checks the result before it writes it. */
export async function unpack({ bulk, ...step }: Entry, blobs: Blobs): Promise<EventBody> {
  return { ...step, ...(bulk ? await blobs.getJson<object>(bulk) : {}) } as EventBody;
}
