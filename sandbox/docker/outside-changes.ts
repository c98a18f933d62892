import { randomUUID } from 'node:crypto';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePlaces, type Sandbox } from '../sandbox.js';
import type { Made } from './open-container.js';

const DELETED = 2;
/** The mode comes first, in hexadecimal. No program can set the change time, which is `%z`. */
const STAT = `stat -c '%f %u:%g (%i %s %z) %n'`;
/** A folder's size and time move for a file that is made and removed again, so they do not count. */
const FOLDER_DETAILS = /^(4[0-9a-f]{3} \S+) \(.*?\)/gm;
/** Older versions of BusyBox drop the fraction, which would hide a second change within one second. */
const WHOLE_SECOND = /:\d\d\.0{9}/;

/**
 * Describes what commands have left outside the places. The engine names only the changed paths, which stay the same
 * when a file changes again, so the container is asked about each. If it cannot tell, no two answers are equal.
 */
export async function describeChanges(sandbox: Sandbox, folder: string, { container, image }: Made): Promise<string> {
  const changes = ((await container.changes()) ?? []) as { Kind: number; Path: string }[];
  const present = changes.filter(({ Kind }) => Kind !== DELETED).map(({ Path }) => Path);
  // The engine does not look into mounts.
  const volumes = Object.keys(image.Config.Volumes ?? {}).filter((path) => !isPlace(path, sandbox));
  const details = await statAll(sandbox, folder, present, ['/dev/shm', ...volumes]);
  if (details === null || WHOLE_SECOND.test(details)) return randomUUID();
  return [...changes.map(({ Kind, Path }) => `${Kind} ${Path}`), ...details.split('\n')].sort().join('\n');
}

function isPlace(path: string, { places }: Sandbox): boolean {
  return Object.values(places).some((place) => path.replace(/\/$/, '') === place);
}

/** A line for each path, and for all that is in each tree; `null` if the image lacks a tool or its user may not look. */
async function statAll(sandbox: Sandbox, folder: string, paths: string[], trees: string[]): Promise<string | null> {
  // A build may change more files than a command line can name.
  const name = randomUUID();
  const list = join(makePlaces(folder).exchange, name);
  const roots = trees.map((path) => `'${path.replaceAll("'", "'\\''")}'`).join(' ');
  const command = `xargs -0 ${STAT} < ${sandbox.places.exchange}/${name} && find ${roots} -exec ${STAT} {} +`;
  const output: Buffer[] = [];
  try {
    writeFileSync(list, ['/', ...paths].join('\0'), { flag: 'wx' });
    chmodSync(list, 0o644);
    const exitCode = await sandbox.run(command, { onStdout: (chunk) => output.push(chunk) });
    return exitCode === 0 ? Buffer.concat(output).toString('latin1').replace(FOLDER_DETAILS, '$1') : null;
  } finally {
    rmSync(list, { force: true });
  }
}
