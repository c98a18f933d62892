import type { Store } from '../../store/store.js';
import { POINTS } from '../../formats/prd/task/points.js';
import type { StoredTask } from '../../tasks/stored.js';
import type { EventOf } from '../../traces/events.js';

/** What a trace says of its task: all that scoring needs, and where the rest is stored. */
export async function taskHeader(
  task: StoredTask,
  store: Store,
  locked: ReadonlyMap<string, string[]> | undefined,
): Promise<EventOf<'started'>['task']> {
  const { id, format, digest, category, tags } = task;
  const units = task.units.map(({ id, slug, title, needs, tested, requirement }) => ({
    id,
    slug,
    title,
    needs,
    tested,
    ...(requirement === null && { claimable: false }),
    lockedTests: format === 'prd' ? POINTS : locked?.get(id),
  }));
  return { id, format, stored: await store.blobs.putJson(task), digest, category, tags, units };
}
