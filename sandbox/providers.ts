import { bubblewrap } from './bubblewrap.js';
import { docker } from './docker/index.js';
import { local } from './local.js';
import type { SandboxProvider } from './sandbox.js';

export const SANDBOXES: readonly SandboxProvider[] = [docker, bubblewrap, local];

/** What `--sandbox auto` takes for a task with an image, for a task without one, and when nothing else works. */
export const DEFAULT_SANDBOXES = { withImage: docker, onHost: bubblewrap, lastResort: local };
