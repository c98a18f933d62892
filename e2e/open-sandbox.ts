import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratch } from './scratch.js';

export const orderOf = (overrides) => ({
  image: null,
  build: null,
  platform: null,
  services: {},
  signal: new AbortController().signal,
  onProgress: () => {},
  ...overrides,
});

/** A sandbox that closes with the test, and a `run` that collects its output. */
export async function openSandbox(provider, { image = null, build = null, ...overrides }) {
  const environment = await provider.prepare(orderOf({ image, build, services: overrides.services ?? {} }));
  const defaults = { label: randomUUID(), folder: scratch(), network: false, mounts: [], hide: [] };
  const spec = { ...defaults, environment, ...overrides };
  const sandbox = await provider.open(spec);
  onTestFinished(() => sandbox.close());
  const run = async (command, options = {}) => {
    const chunks = [];
    const exitCode = await sandbox.run(command, { onStdout: (chunk) => chunks.push(chunk), ...options });
    return { exitCode, output: Buffer.concat(chunks).toString() };
  };
  return { sandbox, spec, run, onHost: (name) => join(spec.folder, 'workspace', name) };
}
