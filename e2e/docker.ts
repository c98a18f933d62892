// How a test gets Docker: call `needsDocker(context)` first, then use `BUSYBOX` or `TOOLBOX` as the image.
//
// As root, with Debian's docker.io and busybox-static installed and DOCKER_HOST unset, that starts a private engine,
// which vitest stops at its end. DOCKER_HOST names it, in the test and in its children. Otherwise the engine is the one
// that `docker` finds, and with none the test is skipped. No test needs a registry: images are made of the host's files.
import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEngine } from './docker-engine.js';
import { needs } from './needs.js';

/** A static busybox: no C library, no Node. */
export const BUSYBOX = 'pawl-test/busybox';
/** node, git, bash, dash as `sh`, and the GNU tools. */
export const TOOLBOX = 'pawl-test/toolbox';
/** A PostgreSQL server that trusts everyone, and `psql`. Ask for it: `needsDocker(context, [POSTGRES])`. */
export const POSTGRES = 'pawl-test/postgres';

const present = new Set<string>();

export function needsDocker(context, images = [BUSYBOX, TOOLBOX]) {
  if (process.env.PAWL_TEST_ENGINE) startEngine(process.env.PAWL_TEST_ENGINE);
  needs(context, 'a Docker engine', 'docker version');
  needs(context, 'busybox-static', 'command -v flock && ! ldd "$(command -v busybox)" && busybox true');
  if (images.includes(POSTGRES)) needs(context, 'PostgreSQL', 'ls /usr/lib/postgresql/*/bin/postgres');
  for (const image of images.filter((name) => !present.has(name))) {
    makeImage(image);
    present.add(image);
  }
}

export function makeImage(image: string, env = process.env) {
  const lock = join(tmpdir(), `pawl-test-images-${process.getuid()}.lock`);
  execFileSync('flock', [lock, 'sh', join(import.meta.dirname, 'docker-image.sh'), image, process.execPath], { env });
}
