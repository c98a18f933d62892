import { bubblewrap } from './bubblewrap.js';
import { local } from './local.js';
import type { SandboxProvider } from './sandbox.js';

export const SANDBOXES: readonly SandboxProvider[] = [bubblewrap, local];
