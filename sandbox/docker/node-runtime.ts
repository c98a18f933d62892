import { chmod, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type Docker from 'dockerode';
import { execa } from 'execa';
import { extract } from 'tar-fs';
import { cached } from '../cache.js';
import { EnvironmentError } from '../environment.js';
import { containerSource, platformOf, pulled, type Image } from './images.js';
import { labelsFor, removeContainer } from './labels.js';

/** A Node.js that brings its own loader and libraries, so that it runs in any image once it is mounted here. */
export const NODE_FOLDER = '/.pawl/node';
export const NODE_PATH = `${NODE_FOLDER}/bin/node`;

const OFFICIAL_IMAGE = 'node:22-bookworm-slim';
/** All that an official build links to. A distribution's own Node needs more, and files besides. */
const USUAL_LIBRARY = /\/(ld-linux[^/]*|lib(c|m|dl|rt|pthread|atomic|gcc_s|stdc\+\+))\.so/;

/** Copies the Node at `$1` to the folder `$2`, with its libraries and the parts of glibc that other programs expect. */
const GATHER = `
  set -e
  mkdir -p "$2/bin" "$2/lib"
  cp -L "$(command -v "$1")" "$2/bin/node"
  for file in $(LD_TRACE_LOADED_OBJECTS=1 "$1" | grep -o '/[^ ]*'); do
    case $file in
      */ld-linux*) cp -L "$file" "$2/ld.so"; echo "$file" > "$2/loader-path" ;;
      */libc.so*) cp -L "$file" "$2/lib"; glibc=\${file%/*} ;;
      *) cp -L "$file" "$2/lib" ;;
    esac
  done
  for name in libdl.so.2 libpthread.so.0 libresolv.so.2 librt.so.1 libutil.so.1; do
    [ ! -e "$glibc/$name" ] || cp -L "$glibc/$name" "$2/lib"
  done`;

/** The host folder to mount at `NODE_FOLDER`, in containers of this image. */
export async function nodeRuntime(engine: Docker, image: Image): Promise<string> {
  if (!(await hostNodeFits(image))) return nodeFromImage(engine, OFFICIAL_IMAGE, `linux/${image.Architecture}`);
  return cached(`node/host-${process.version}-${process.arch}`, async (folder) => {
    await execa('sh', ['-c', GATHER, 'sh', process.execPath, folder]);
    await relocate(folder);
  });
}

export function nodeFromImage(engine: Docker, name: string, platform: string): Promise<string> {
  return cached(`node/${`${name}-${platform}`.replace(/\W/g, '-')}`, async (folder) => {
    const unwatched = { signal: new AbortController().signal, onProgress: () => undefined };
    const container = await engine.createContainer({
      ...containerSource(await pulled(engine, name, platform, unwatched)),
      Entrypoint: ['/bin/sh', '-c', GATHER, 'sh', 'node', '/runtime'],
      Labels: labelsFor(basename(folder), 'service'),
      HostConfig: { NetworkMode: 'none' },
    });
    try {
      await container.start();
      const { StatusCode } = (await container.wait()) as { StatusCode: number };
      if (StatusCode !== 0) throw new EnvironmentError(`cannot take Node.js from ${name}: can Docker run ${platform}?`);
      await pipeline(await container.getArchive({ path: '/runtime/.' }), extract(folder));
    } finally {
      await removeContainer(container);
    }
    await relocate(folder);
  });
}

let hostNodeIsPortable: boolean | undefined;

async function hostNodeFits(image: Image): Promise<boolean> {
  if (process.platform !== 'linux' || process.arch !== platformOf(image).arch) return false;
  return (hostNodeIsPortable ??= await hasUsualLibraries());
}

async function hasUsualLibraries(): Promise<boolean> {
  const { stdout } = await execa(process.execPath, ['-e', ''], {
    env: { LD_TRACE_LOADED_OBJECTS: '1' },
    extendEnv: false,
  });
  const libraries = stdout.match(/\/\S+/g) ?? [];
  return (
    libraries.some((path) => /^\/lib(64)?\/ld-linux/.test(path)) && libraries.every((path) => USUAL_LIBRARY.test(path))
  );
}

/**
 * Points Node at its own loader, and has that loader preload its own libraries. A wrapper script would leave
 * `process.execPath` naming the loader, and `LD_LIBRARY_PATH` would reach the image's programs too.
 */
async function relocate(folder: string): Promise<void> {
  const loaderPath = (await readFile(join(folder, 'loader-path'), 'utf8')).trim();
  const libraries = await readdir(join(folder, 'lib'));
  await writeFile(join(folder, 'needed'), libraries.map((name) => `${NODE_FOLDER}/lib/${name}\n`).join(''));
  await replacePath(join(folder, 'bin/node'), loaderPath, `${NODE_FOLDER}/ld.so`);
  await replacePath(join(folder, 'ld.so'), '/etc/ld.so.preload', `${NODE_FOLDER}/needed`);
}

/** Replaces a C string in a program by one that is no longer. */
async function replacePath(program: string, old: string, replacement: string): Promise<void> {
  const bytes = await readFile(program);
  const offset = bytes.indexOf(`${old}\0`);
  if (offset < 0) throw new EnvironmentError(`cannot adapt Node.js to containers: ${program} does not name ${old}`);
  bytes.write(replacement.padEnd(old.length, '\0'), offset);
  await chmod(program, 0o755);
  await writeFile(program, bytes);
}
