import type { SandboxProvider } from '../sandbox.js';
import type { Backend } from './backend.js';

/** dockerode is slow to load, so only a run that uses it pays for that. */
async function backend(): Promise<Backend> {
  const { findBackend } = await import('./backend.js');
  return findBackend();
}

/** A container of the task's image for each sandbox. */
export const docker: SandboxProvider = {
  name: 'docker',
  isolates: true,
  usesImages: true,

  probe: () =>
    backend().then(
      () => null,
      (error: Error) => error.message,
    ),
  unmet: async (demands) => (await backend()).unmet(demands),
  prepare: async (order) => (await backend()).prepare(order),
  open: async (spec) => (await backend()).open(spec),
  openLive: async (spec) => (await backend()).openLive(spec),
  layers: {
    has: async (name) => (await backend()).hasLayer(name),
    copy: async (name, to) => (await backend()).copyLayer(name, to),
    drop: async (name) => (await backend()).dropLayer(name),
  },
  reap: async (label) => (await backend()).reap(label),
};
