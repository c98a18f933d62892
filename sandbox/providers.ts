import { bubblewrap } from './bubblewrap.js';
import { docker } from './docker/index.js';
import { local } from './local.js';
import type { SandboxProvider } from './sandbox.js';

export const SANDBOXES: readonly SandboxProvider[] = [docker, bubblewrap, local];
