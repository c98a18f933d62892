import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { sha256 } from '../../store/blobs.js';
import { showPackage, type PackageName } from './name.js';
import { downloadFromNpm } from './npm.js';
import { downloadFromPypi } from './pypi.js';
import { unpack } from './unpack.js';

export interface FetchedPackage {
  sha256: string;
  /** Fills an empty folder with the package's files. */
  unpackInto(folder: string): Promise<void>;
}

/** Gets a package's source, and runs none of it. With the `expected` SHA-256, a copy in `cache` needs no network. */
export async function fetchPackage(wanted: PackageName, cache: string, expected?: string): Promise<FetchedPackage> {
  const withName = (error: unknown): never => {
    (error as Error).message = `${showPackage(wanted)}: ${(error as Error).message}`;
    throw error;
  };
  const archive = (await fromCache(cache, expected)) ?? (await download(wanted, cache, expected).catch(withName));
  return { sha256: sha256(archive), unpackInto: (folder) => unpack(archive, folder).catch(withName) };
}

async function fromCache(cache: string, expected: string | undefined): Promise<Buffer | null> {
  const archive = expected ? await readFile(join(cache, `${expected}.tgz`)).catch(() => null) : null;
  return archive && sha256(archive) === expected ? archive : null;
}

async function download(wanted: PackageName, cache: string, expected: string | undefined): Promise<Buffer> {
  const archive = await (wanted.registry === 'pypi' ? downloadFromPypi(wanted) : downloadFromNpm(wanted));
  const found = sha256(archive);
  if (expected && found !== expected)
    throw new InputError(
      `its archive has the SHA-256 checksum ${found}, and should have ${expected}. Use a registry that serves the original.`,
    );
  const draft = join(cache, `${randomUUID()}.tmp`);
  await mkdir(cache, { recursive: true });
  await writeFile(draft, archive);
  await rename(draft, join(cache, `${found}.tgz`));
  return archive;
}
