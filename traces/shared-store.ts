import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { InputError } from '../dags/input-error.js';
import { absoluteLocation, openStorage } from '../store/open.js';
import type { Storage } from '../store/storage.js';

/** In the store, it marks the location as one run's. In the run folder, it says where that location is. */
const MARK = 'store.json';
const mark = z.object({ location: z.string(), id: z.string() });

/** Where a run keeps its tasks, snapshots and traces, so that every worker can reach them. */
export interface SharedStore {
  location: string;
  storage: Storage;
}

/** Takes a location for a new run, and records it in the run's folder. */
export async function claimStore(typed: string, runFolder: Storage): Promise<SharedStore> {
  const location = absoluteLocation(typed);
  const text = `${JSON.stringify({ location, id: randomUUID() }, null, 2)}\n`;
  const storage = await asInputError(async () => {
    const storage = await openStorage(location);
    if (!(await storage.create(MARK, text)))
      throw new Error(`${location}: it holds another run. Give each run a folder or prefix of its own.`);
    if (await storage.create(MARK, text))
      throw new Error(
        `${location}: the server ignores If-None-Match, so two workers could write one trace. Upgrade it.`,
      );
    return storage;
  });
  await runFolder.write(MARK, text);
  return { location, storage };
}

/** The store that a run's folder names, if it names one. */
export async function recordedStore(path: string, runFolder: Storage): Promise<SharedStore | null> {
  const recorded = await runFolder.readIfThere(MARK);
  if (!recorded) return null;
  return asInputError(async () => {
    const { location, id } = parseMark(path, recorded);
    const storage = await openStorage(location);
    if ((await idOfRun(location, storage)) !== id) throw new Error(`${location}: it holds another run than ${path}.`);
    return { location, storage };
  });
}

/** Opens a location that a run has claimed. */
export async function joinStore(typed: string): Promise<SharedStore> {
  const location = absoluteLocation(typed);
  const storage = await openStorage(location);
  await idOfRun(location, storage);
  return { location, storage };
}

async function idOfRun(location: string, storage: Storage): Promise<string> {
  const bytes = await storage.readIfThere(MARK);
  if (bytes) return parseMark(location, bytes).id;
  throw new Error(`${location}: it holds no run. Every machine must reach the same store by this name.`);
}

function parseMark(place: string, bytes: Buffer): z.infer<typeof mark> {
  try {
    return mark.parse(JSON.parse(bytes.toString()));
  } catch (cause) {
    throw new Error(`${place}/${MARK}: it is damaged. Restore it as Pawl wrote it.`, { cause });
  }
}

async function asInputError<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    throw new InputError((cause as Error).message, { cause });
  }
}
