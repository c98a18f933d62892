import { readdir, readFile } from 'node:fs/promises';
import { join, normalize } from 'node:path';
import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import dockerignore from '@balena/dockerignore';
import type Docker from 'dockerode';
import { pack } from 'tar-fs';
import { withTemporaryFolder } from '../../store/temporary-folder.js';
import { EnvironmentError, type BuildOrder } from '../environment.js';
import { chooseBuilder } from './builder.js';
import { credentialsFor } from './credentials.js';
import { complaintOf, findImage, pulled, tagFor, type Image, type Report } from './images.js';
import { shared, type Watcher } from './jobs.js';
import { Tail } from './streams.js';

/** The image of this build, which is made unless the engine has it. */
export async function built(
  engine: Docker,
  order: BuildOrder,
  platform: string | null,
  watcher: Watcher,
  tag = tagFor('pawl-build', `${order.key} ${platform}`),
): Promise<Image> {
  await shared(tag, watcher, async (all) => {
    if (await findImage(engine, tag)) return;
    await withTemporaryFolder('pawl-build-', async (context) => {
      await order.writeContext(context);
      await build(engine, { context, dockerfile: normalize(order.dockerfile), args: order.args, tag, platform }, all);
    });
  });
  return engine.getImage(tag).inspect();
}

type Login = NonNullable<Awaited<ReturnType<typeof credentialsFor>>>;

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
  const text = await textOf(join(context, dockerfile));
  const { useBuildKit, fault } = chooseBuilder(await engine.version(), dockerfile, text);
  if (fault) throw new EnvironmentError(fault);
  const logins = await loginsOfBases(text);
  // BuildKit would be given one login for every registry, so private images are pulled first.
  if (useBuildKit) for (const [image] of logins) await pulled(engine, image, platform, watcher).catch(() => undefined);
  const output = new Tail();
  const options = {
    t: tag,
    dockerfile,
    forcerm: true,
    buildargs: args ?? {},
    registryconfig: Object.fromEntries(
      logins.map(([, login]) => [login.serveraddress, login]),
    ) as Docker.RegistryConfig,
    ...(useBuildKit && { version: '2' as const }),
    abortSignal: watcher.signal,
    ...(platform && { platform }),
  };
  let step = 'starting';
  const complaint = await (useBuildKit ? complaintOfBuildKit(engine) : complaintOf)(
    engine.buildImage(await archive(context, dockerfile), options),
    ({ stream }) => {
      const text = stripVTControlCharacters(stream ?? '');
      if (/^(step \d|\[[\w:]+\] )/i.test(text)) step = text.trim();
      if (!/^( --->|Removing intermediate)/.test(text)) output.write(text);
      watcher.onProgress(`building ${dockerfile}: ${step}`);
    },
  );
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

/** Follows a build whose reports are in BuildKit's encoding. */
function complaintOfBuildKit(engine: Docker): typeof complaintOf {
  // dockerode's types leave this method out.
  const { followProgress } = engine as Docker & { followProgress: Docker['modem']['followProgress'] };
  return async (request, onReport) => {
    const decoded = async (): Promise<NodeJS.ReadableStream> => {
      const lines = new PassThrough();
      const onEnd = (error: Error | null): unknown => (error ? lines.destroy(error) : lines.end());
      followProgress(await request, onEnd, (report: Report) => lines.write(`${JSON.stringify(report)}\n`));
      return lines;
    };
    return complaintOf(decoded(), onReport);
  };
}

/** The base images for whose registries the user is logged in. */
async function loginsOfBases(dockerfile: string): Promise<[image: string, login: Login][]> {
  const logins: [string, Login][] = [];
  for (const [, image = ''] of dockerfile.matchAll(/^\s*FROM\s+(?:--\S+\s+)*(\S+)/gim)) {
    const login = await credentialsFor(image, process.env);
    if (login) logins.push([image, login]);
  }
  return logins;
}

function textOf(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}
