import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import tar, { type Headers } from 'tar-stream';
import { InputError } from '../../dags/input-error.js';
import { hasCode } from '../../store/disk.js';
import { quote } from '../wording.js';
import { LIMITS, megabytes } from './limits.js';

interface Entry {
  header: Headers;
  bytes: Buffer;
}

/**
 * Fills an empty folder with what is inside a .tar.gz archive's one top folder. Nothing is written unless every entry
 * is safe. Modes are 644 or 755, whatever the archive and the umask say.
 */
export async function unpack(archive: Buffer, folder: string, limits = LIMITS): Promise<void> {
  const entries = byPath(await readEntries(archive, limits));
  const makeFolder = (path: string): void => {
    if (path === '.') return;
    makeFolder(dirname(path));
    if (mkdirSync(join(folder, path), { recursive: true })) chmodSync(join(folder, path), 0o755);
  };
  // Links come last, so that nothing is written through one, even where letter case does not tell names apart.
  const isLink = ([, { header }]: [string, Entry]): number => Number(header.type === 'symlink');
  for (const path of entries.keys()) makeFolder(dirname(path));
  for (const [path, { header, bytes }] of [...entries].sort((a, b) => isLink(a) - isLink(b))) {
    const target = join(folder, path);
    if (header.type === 'symlink') symlinkSync(header.linkname ?? '', target);
    else {
      writeFileSync(target, bytes);
      chmodSync(target, (header.mode ?? 0) & 0o100 ? 0o755 : 0o644);
    }
  }
}

async function readEntries(archive: Buffer, limits: typeof LIMITS): Promise<Entry[]> {
  const entries: Entry[] = [];
  const reader = tar.extract().on('entry', (header, content, next) => {
    if (entries.length >= limits.entries) return next(refusal(`has more than ${limits.entries} entries`));
    const chunks: Buffer[] = [];
    content.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', next);
    content.on('end', () => {
      entries.push({ header, bytes: Buffer.concat(chunks) });
      next();
    });
  });
  try {
    const plain = await promisify(gunzip)(archive, { maxOutputLength: limits.unpackedBytes });
    await pipeline(Readable.from([plain]), reader);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (hasCode(error, 'ERR_BUFFER_TOO_LARGE'))
      throw refusal(`unpacks to more than ${megabytes(limits.unpackedBytes)}`);
    throw refusal(`is not a whole .tar.gz file (${(error as Error).message})`);
  }
  return entries;
}

/** The files and links, by their paths below the top folder. */
function byPath(entries: readonly Entry[]): Map<string, Entry> {
  const found = new Map<string, Entry>();
  const tops = new Set<string | undefined>();
  for (const entry of entries) {
    const { name, type, linkname } = entry.header;
    const [top, ...parts] = partsOf(name);
    if (type === 'directory') continue;
    if (tops.add(top).size > 1 || parts.length === 0) throw refusal(`has ${quote(name)} outside its one top folder`);
    const linked =
      type === 'link'
        ? found.get(
            partsOf(linkname ?? '')
              .slice(1)
              .join('/'),
          )
        : entry;
    const isSafe = type === 'symlink' ? staysInside(linkname ?? '', parts.length - 1) : linked?.header.type === 'file';
    if (!linked || !isSafe)
      throw refusal(
        linkname
          ? `has a link that may leave its folder: ${quote(name)}`
          : `has ${quote(name)}, which is no plain file`,
      );
    found.set(parts.join('/'), linked);
  }
  for (const path of found.keys())
    for (let above = dirname(path); above !== '.'; above = dirname(above))
      if (found.has(above)) throw refusal(`has ${quote(path)} inside a link or a file`);
  if (found.size === 0) throw refusal('is empty');
  return found;
}

function partsOf(path: string): string[] {
  const parts = path.split('/').filter((part) => part !== '' && part !== '.');
  if (path.startsWith('/') || parts.includes('..')) throw refusal(`has a path that leaves its folder: ${quote(path)}`);
  return parts;
}

/** `..` may only come first. After a name, which may be another link, there is no telling where it leads. */
function staysInside(target: string, depth: number): boolean {
  const parts = target.split('/').filter((part) => part !== '' && part !== '.');
  const ups = parts.lastIndexOf('..') + 1;
  return /^[^/]/.test(target) && ups <= depth && parts.slice(0, ups).every((part) => part === '..');
}

function refusal(why: string): InputError {
  return new InputError(`its archive ${why}, so it was not unpacked.`);
}
