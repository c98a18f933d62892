import { createHash } from 'node:crypto';
import { createInterface } from 'node:readline';
import type Docker from 'dockerode';
import { EnvironmentError, type Platform } from '../environment.js';
import { credentialsFor } from './credentials.js';
import { reasonOf, statusOf, tolerate } from './engine.js';
import { shared, type Watcher } from './jobs.js';

export type Image = Docker.ImageInspectInfo & { Variant?: string };

/** One line of the engine's answer to a pull or a build. */
export interface Report {
  id?: string;
  status?: string;
  stream?: string;
  error?: string;
  progressDetail?: { current?: number; total?: number };
}

const NODE_ARCHITECTURES: Record<string, string> = { amd64: 'x64', '386': 'ia32', ppc64le: 'ppc64' };

export function platformOf({ Os, Architecture }: Image): Platform {
  return { os: Os, arch: NODE_ARCHITECTURES[Architecture] ?? Architecture };
}

/** The other way round, as Docker writes it: `linux/amd64`. */
export function dockerPlatform({ os, arch }: Platform): string {
  return `${os}/${Object.keys(NODE_ARCHITECTURES).find((name) => NODE_ARCHITECTURES[name] === arch) ?? arch}`;
}

/** An id may stand for several platforms, and the engine would take the host's, so a container is told which. */
export function containerSource({ Id, Os, Architecture, Variant }: Image): { Image: string; platform: string } {
  return { Image: Id, platform: [Os, Architecture, Variant].filter(Boolean).join('/') };
}

/** A valid tag, whatever the key holds. */
export function tagFor(repository: string, key: string): string {
  return `${repository}:${createHash('sha256').update(key).digest('hex').slice(0, 32)}`;
}

/** The image of this name or id, if the engine has it for this platform. */
export async function findImage(engine: Docker, name: string, platform: string | null = null): Promise<Image | null> {
  const image = await inspect(engine, name, {});
  if (!image || !platform || fits(image, platform)) return image;
  // The containerd store describes the host's variant unless it is asked for another. Before API 1.49, engines ignore this.
  const [os, architecture, variant] = platform.split('/');
  const chosen = await inspect(engine, name, { platform: { os, architecture, variant } });
  // The engine finds no image by a variant's own id.
  return chosen && fits(chosen, platform) ? { ...chosen, Id: image.Id } : null;
}

/** dockerode's own `inspect` sends no query. */
function inspect(engine: Docker, name: string, options: object): Promise<Image | null> {
  const request = { method: 'GET', path: `/images/${encodeURI(name)}/json?`, options, statusCodes: { 200: true } };
  return new Promise<Image>((resolve, reject) =>
    engine.modem.dial(request, (error, image) => (error ? reject(error) : resolve(image as Image))),
  ).catch(tolerate(400, 404));
}

function fits({ Os, Architecture }: Image, platform: string): boolean {
  return `${platform}/`.startsWith(`${Os}/${Architecture}/`);
}

/** The image of this name, which is pulled unless the engine has it for this platform. */
export async function pulled(engine: Docker, name: string, platform: string | null, watcher: Watcher): Promise<Image> {
  const present = await findImage(engine, name, platform);
  if (present) return present;
  await shared(`pull ${name} ${platform}`, watcher, (all) => pull(engine, name, platform, all));
  const image = await findImage(engine, name, platform);
  if (image) return image;
  throw new EnvironmentError(
    `the image ${name} does not exist for ${platform ?? 'this platform'}. ` +
      'If it does, update Docker to 28.1 or later, or remove the copy that the engine has for another platform',
  );
}

/** Follows a pull or a build to its end, and gives the engine's complaint if it has one. */
export async function complaintOf(
  request: Promise<NodeJS.ReadableStream>,
  onReport: (report: Report) => void,
): Promise<string | null> {
  try {
    for await (const line of createInterface({ input: await request })) {
      const report = JSON.parse(line.trim() || '{}') as Report;
      if (report.error) return report.error.trim();
      onReport(report);
    }
    return null;
  } catch (error) {
    if (statusOf(error)) return reasonOf(error);
    throw error;
  }
}

async function pull(engine: Docker, name: string, platform: string | null, watcher: Watcher): Promise<void> {
  const authconfig = await credentialsFor(name, process.env);
  const downloaded = new Map<string | undefined, number>();
  watcher.onProgress(`pulling ${name}`);
  const request = engine.pull(name, { authconfig, abortSignal: watcher.signal, ...(platform && { platform }) });
  const complaint = await complaintOf(request, ({ id, status, progressDetail }) => {
    if (status === 'Downloading') downloaded.set(id, progressDetail?.current ?? 0);
    const bytes = [...downloaded.values()].reduce((sum, size) => sum + size, 0);
    watcher.onProgress(`pulling ${name}: ${Math.round(bytes / 1e6)} MB`);
  });
  if (complaint) throw new EnvironmentError(`cannot pull ${name}${platform ? ` for ${platform}` : ''}: ${complaint}`);
}
