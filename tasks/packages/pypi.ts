import { createHash } from 'node:crypto';
import { InputError } from '../../dags/input-error.js';
import { foldPythonName } from '../names.js';
import { IndexClient } from './index-client.js';
import type { PackageName } from './name.js';
import { readPipSettings } from './pip-settings.js';

const LINK = /<a\s[^<>]*?\bhref\s*=\s*["']([^"'<>]+)/gi;
const SDIST = /\.(tar\.\w+|tgz|zip)$/;

interface ListedFile {
  url: URL;
  name: string;
}

/** Downloads a source distribution. pip would run its build script to read its metadata, so pip does not do this. */
export async function downloadFromPypi(wanted: PackageName): Promise<Buffer> {
  const settings = await readPipSettings();
  const client = new IndexClient(settings);
  try {
    const files: ListedFile[] = [];
    for (const index of settings.indexes) {
      const page = await client.get(new URL(`${index.replace(/\/+$/, '')}/${foldPythonName(wanted.name)}/`));
      if (page) files.push(...filesIn(page.bytes.toString(), page.url));
      if (files.some(({ name }) => isArchiveOf(name, wanted))) break;
    }
    const { url, name } = sdistAmong(files, wanted);
    const [, algorithm, expected] = /^#(sha(?:1|224|256|384|512)|md5)=(\w+)$/.exec(url.hash) ?? [];
    if (!algorithm) throw new InputError(`the index gives no checksum for ${name}. Unpack it, and name its folder.`);
    const archive = (await client.get(url))?.bytes;
    if (!archive) throw new Error(`the index lists ${name}, but does not serve it. Try again, or use another index.`);
    if (createHash(algorithm).update(archive).digest('hex') !== expected?.toLowerCase())
      throw new InputError("the download does not have the index's checksum. Try again, or use another index.");
    return archive;
  } finally {
    await client.close();
  }
}

/** The links of a page of the simple repository API. Every index serves its HTML form. */
function filesIn(page: string, address: URL): ListedFile[] {
  return [...page.matchAll(LINK)].flatMap(([, href = '']) => {
    const url = URL.parse(href.replaceAll('&amp;', '&'), address.href);
    const name = url?.pathname.split('/').at(-1) ?? '';
    return url ? [{ url, name: name.replace(/%2B/gi, '+').replaceAll('%21', '!') }] : [];
  });
}

function sdistAmong(files: readonly ListedFile[], wanted: PackageName): ListedFile {
  const sdist = files.find(({ name }) => isArchiveOf(name, wanted));
  if (sdist) return sdist;
  if (files.length === 0) throw new InputError("the index has no such package. Check its name, and pip's index-url.");
  const own = files.filter(({ name }) => isSameVersion(versionOf(name, wanted), wanted.version));
  if (own.length > 0)
    throw new InputError(
      `it has no source distribution in .tar.gz form, only ${own[0]?.name}. Name a folder that holds its source and tests.`,
    );
  const versions = [...new Set(files.map(({ name }) => versionOf(name, wanted)))].filter(Boolean);
  const newest = versions.sort(new Intl.Collator('en', { numeric: true }).compare).slice(-5);
  throw new InputError(`the index has no such version. The last that it has are ${newest.join(', ')}.`);
}

function isArchiveOf(file: string, wanted: PackageName): boolean {
  return /\.(tar\.gz|tgz)$/.test(file) && isSameVersion(versionOf(file, wanted), wanted.version);
}

function versionOf(file: string, { name }: PackageName): string {
  if (!SDIST.test(file)) return file.split('-')[1] ?? '';
  const start = new RegExp(`^${foldPythonName(name).replaceAll('-', '[-_.]+')}-`, 'i');
  return start.test(file) ? file.replace(start, '').replace(SDIST, '') : '';
}

/** To pip, 1.2 and 1.2.0 are one version. */
function isSameVersion(a: string, b: string): boolean {
  const short = (version: string): string => version.toLowerCase().replace(/(\.0)+$/, '');
  return short(a) === short(b);
}
