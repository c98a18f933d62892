import { createHash } from 'node:crypto';
import { createInterface } from 'node:readline';
import type Docker from 'dockerode';
import { EnvironmentError, type Platform } from '../environment.js';
import { credentialsFor } from './credentials.js';
import { reasonOf, statusOf, tolerate } from './engine.js';
import { shared, type Watcher } from './jobs.js';

export type Image = Docker.ImageInspectInfo;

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

/** A valid tag, whatever the key holds. */
export function tagFor(repository: string, key: string): string {
  return `${repository}:${createHash('sha256').update(key).digest('hex').slice(0, 32)}`;
}

export function findImage(engine: Docker, name: string): Promise<Image | null> {
  return engine.getImage(encodeURI(name)).inspect().catch(tolerate(400, 404));
}

/** The image of this name, which is pulled unless the engine has it for this platform. */
export async function pulled(engine: Docker, name: string, platform: string | null, watcher: Watcher): Promise<Image> {
  const fits = (image: Image): boolean => !platform || `${platform}/`.startsWith(`${image.Os}/${image.Architecture}/`);
  const present = await findImage(engine, name);
  if (present && fits(present)) return present;
  await shared(`pull ${name} ${platform}`, watcher, (all) => pull(engine, name, platform, all));
  const image = await findImage(engine, name);
  if (image && fits(image)) return image;
  throw new EnvironmentError(`the image ${name} does not exist for ${platform ?? 'this platform'}`);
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
