import type { Store } from '../../store/store.js';
import type { StoredTask } from '../../tasks/stored.js';
import type { EventOf } from '../../traces/events.js';
import { FORMATS } from '../formats.js';

/** What a trace says of its task: all that scoring needs, and where the rest is stored. */
export async function taskHeader(
  task: StoredTask,
  store: Store,
  locked: ReadonlyMap<string, string[]> | undefined,
): Promise<EventOf<'started'>['task']> {
  const { id, format, digest, category, tags, staged } = task;
  const testNames = FORMATS.find(({ name }) => name === format)?.testNames;
  const units = task.units.map(({ id, slug, title, needs, retires, tested, requirement }) => ({
    id,
    slug,
    title,
    needs,
    retires,
    tested,
    ...(requirement === null && { claimable: false }),
    lockedTests: testNames ?? locked?.get(id),
  }));
  return { id, format, stored: await store.blobs.putJson(task), digest, category, tags, staged, units };
}
