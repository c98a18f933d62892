import { posix } from 'node:path';
import { shellWord } from '../../../agents/shell.js';
import { EnvironmentError, type Environment } from '../../../sandbox/environment.js';
import { sha256 } from '../../../store/blobs.js';
import { Directory } from '../../../store/directory.js';
import { contentOf } from '../../../store/manifests.js';
import { splitter, treeOf, type Node, type Tree } from '../../../store/tree.js';
import type { SeparateVerifier, Verifier } from '../task/spec.js';
import { LiveContainer, MAX_COPY_BYTES, taskFiles } from './live-container.js';
import type { TrialContext } from '../../../activities/trial/context.js';

/** Pulls or builds a separate verifier's image, unless that is done. */
export async function verifierImage(
  context: TrialContext,
  { image }: SeparateVerifier,
  signal: AbortSignal,
): Promise<Environment> {
  if (!image) return context.environment(signal);
  const { provider, settings, store, deps } = context;
  const order = { platform: settings.platform ?? null, services: {}, signal, onProgress: deps.onProgress };
  if ('name' in image) return provider.prepare({ ...order, image: image.name, build: null });
  const files = await taskFiles(context, image.folder);
  const writeContext = (folder: string): Promise<void> => new Directory(folder, store.blobs).restore(files);
  const build = { key: sha256(`verifier ${contentOf(files)}`), dockerfile: 'Dockerfile', writeContext };
  return provider.prepare({ ...order, image: null, build });
}

/** Starts a separate verifier's container, with the artifacts that are in the agent's. */
export async function openVerifier(
  context: TrialContext,
  { online }: Verifier,
  separate: SeparateVerifier,
  agents: LiveContainer,
  signal: AbortSignal,
): Promise<LiveContainer> {
  const bare = await context.bareSpec(context.tester, signal);
  const environment = await verifierImage(context, separate, signal);
  const spec = {
    ...bare,
    ...(separate.image ? { env: {}, capabilities: [] } : { services: context.task.services }),
    environment,
    workdir: separate.workdir ?? environment.workdir,
    resources: { ...separate.resources, ...context.settings.resources },
    network: online,
  };
  const verifier = await LiveContainer.open(context, spec, separate.startup, signal);
  try {
    for (const path of separate.artifacts) await copyArtifact(posix.resolve(path), agents, verifier, signal);
    return verifier;
  } catch (error) {
    await verifier.sandbox.close().catch(() => undefined);
    throw error;
  }
}

async function copyArtifact(path: string, from: LiveContainer, to: LiveContainer, signal: AbortSignal): Promise<void> {
  if (path === '/') throw new EnvironmentError('the whole of / cannot be an artifact');
  const node = await from.sandbox.get(path, MAX_COPY_BYTES);
  if (!node || node.kind === 'link') return;
  const { dir, base } = posix.parse(path);
  await to.asRoot(`rm -rf ${shellWord(path)} && mkdir -p ${shellWord(dir)}`, signal);
  const copy = node.kind === 'folder' ? { ...withoutEscapes(node), mode: 0o777 } : node;
  await to.sandbox.put(treeOf([[base, copy]]), dir);
}

/** A link out of an artifact could pass the tests' own answers off as the agent's. */
function withoutEscapes(artifact: Tree): Tree {
  const escapes = (path: string, _: boolean, node: Node): boolean => {
    if (node.kind !== 'link') return false;
    // After a name, which may be another link, `..` could lead anywhere.
    const [, ups = '', rest = ''] = /^((?:\.\.(?:\/|$))*)(.*)$/s.exec(node.target)!;
    const climbs = ups.split('..').length - 1;
    return rest.startsWith('/') || rest.split('/').includes('..') || climbs >= path.split('/').length;
  };
  return splitter(escapes)(artifact).rest;
}
