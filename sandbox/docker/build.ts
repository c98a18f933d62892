import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, normalize } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import dockerignore from '@balena/dockerignore';
import type Docker from 'dockerode';
import { pack } from 'tar-fs';
import { EnvironmentError, type BuildOrder } from '../environment.js';
import { credentialsFor } from './credentials.js';
import { complaintOf, findImage, tagFor, type Image } from './images.js';
import { shared, type Watcher } from './jobs.js';
import { Tail } from './streams.js';

/** The image of this build, which is made unless the engine has it. */
export async function built(
  engine: Docker,
  order: BuildOrder,
  platform: string | null,
  watcher: Watcher,
): Promise<Image> {
  const tag = tagFor('pawl-build', `${order.key} ${platform}`);
  await shared(tag, watcher, async (all) => {
    if (await findImage(engine, tag)) return;
    const context = await mkdtemp(join(tmpdir(), 'pawl-build-'));
    try {
      await order.writeContext(context);
      await build(engine, { context, dockerfile: normalize(order.dockerfile), args: order.args, tag, platform }, all);
    } finally {
      await rm(context, { recursive: true, force: true });
    }
  });
  return engine.getImage(tag).inspect();
}

interface Build {
  context: string;
  dockerfile: string;
  args: BuildOrder['args'];
  tag: string;
  platform: string | null;
}

async function build(
  engine: Docker,
  { context, dockerfile, args, tag, platform }: Build,
  watcher: Watcher,
): Promise<void> {
  const output = new Tail();
  const options = {
    t: tag,
    dockerfile,
    forcerm: true,
    buildargs: args ?? {},
    registryconfig: await credentialsOfBases(join(context, dockerfile)),
    abortSignal: watcher.signal,
    ...(platform && { platform }),
  };
  let step = 'starting';
  const complaint = await complaintOf(engine.buildImage(await archive(context, dockerfile), options), ({ stream }) => {
    const text = stripVTControlCharacters(stream ?? '');
    if (/^step \d/i.test(text)) step = text.trim();
    if (!/^( --->|Removing intermediate)/.test(text)) output.write(text);
    watcher.onProgress(`building ${dockerfile}: ${step}`);
  });
  if (complaint) throw new EnvironmentError(`the build of ${dockerfile} failed: ${complaint}${output.quoted()}`);
}

/** The engine takes whatever it is sent, so `.dockerignore` is the client's to obey. */
async function archive(context: string, dockerfile: string): Promise<NodeJS.ReadableStream> {
  const rules = await textOf(join(context, '.dockerignore'));
  const matcher = dockerignore
    .default({ ignorecase: false })
    .add([...rules.split(/\r?\n/), `!${dockerfile}`, '!.dockerignore']);
  // A rule can bring back a file below an ignored folder, so each path is judged alone, and `pack` adds none.
  return pack(context, { entries: matcher.filter(await pathsBelow(context)), ignore: () => true });
}

/** It follows no link. */
async function pathsBelow(root: string, folder = ''): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const paths = entries.map(async (entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? [path, ...(await pathsBelow(root, path))] : [path];
  });
  return (await Promise.all(paths)).flat();
}

async function credentialsOfBases(dockerfile: string): Promise<Docker.RegistryConfig> {
  const bases = [...(await textOf(dockerfile)).matchAll(/^\s*FROM\s+(?:--\S+\s+)*(\S+)/gim)];
  const found = await Promise.all(bases.map(([, image]) => credentialsFor(image!, process.env)));
  return Object.fromEntries(
    found.flatMap((entry) => (entry ? [[entry.serveraddress, entry]] : [])),
  ) as Docker.RegistryConfig;
}

function textOf(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}
