import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import tar from 'tar-stream';
import { onTestFinished, vi } from 'vitest';
import { scratch } from './scratch.js';

export const digestOf = (bytes: Buffer, algorithm = 'sha256') => createHash(algorithm).update(bytes).digest('hex');

/** A .tar.gz archive. Each entry is a file's text, or the fields of its header. */
export async function archiveOf(entries: Record<string, string | object>) {
  const pack = tar.pack();
  for (const [name, entry] of Object.entries(entries)) {
    if (typeof entry === 'string') pack.entry({ name }, entry);
    else pack.entry({ name, ...entry }, '');
  }
  pack.finalize();
  return gzipSync(await buffer(pack));
}

/** Serves packages as PyPI and npm do, and points pip's and npm's settings and Pawl's cache away from the machine's. */
export async function startRegistry() {
  const pages = new Map<string, string | Buffer>();
  const requests: { path: string; authorization?: string }[] = [];
  const server = createServer(({ url: path, headers: { authorization } }, response) => {
    requests.push({ path, authorization });
    response.writeHead(pages.has(path) ? 200 : 404).end(pages.get(path) ?? '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const home = scratch({ 'pip.conf': '', npmrc: `registry=${url}/\nupdate-notifier=false\nfetch-retries=0\n` });
  const env = {
    PAWL_CACHE: join(home, 'pawl'),
    PIP_CONFIG_FILE: join(home, 'pip.conf'),
    PIP_INDEX_URL: `${url}/simple`,
    PIP_EXTRA_INDEX_URL: ' ',
    npm_config_userconfig: join(home, 'npmrc'),
    npm_config_registry: `${url}/`,
    npm_config_cache: join(home, 'npm'),
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });

  return {
    url,
    env,
    pages,
    requests,
    addToPypi(name: string, file: string, archive: Buffer, listed = archive) {
      const link = `<a href="../../files/${file}#sha256=${digestOf(listed)}">${file}</a>`;
      pages.set(`/simple/${name}/`, `${pages.get(`/simple/${name}/`) ?? ''}${link}\n`);
      pages.set(`/files/${file}`, archive);
    },
    addToNpm(name: string, version: string, archive: Buffer, listed = archive) {
      const dist = { tarball: `${url}/${name}/-/${name}.tgz`, shasum: digestOf(listed, 'sha1') };
      pages.set(`/${name}`, JSON.stringify({ name, versions: { [version]: { name, version, dist } } }));
      pages.set(`/${name}/-/${name}.tgz`, archive);
    },
  };
}
