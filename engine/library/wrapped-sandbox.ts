import { tmpdir } from 'node:os';
import { shellWord } from '../../agents/shell.js';
import { local } from '../../sandbox/local.js';
import type { RunOptions, Sandbox as OpenSandbox, SandboxProvider, SandboxSpec } from '../../sandbox/sandbox.js';
import type { Access, Sandbox } from './sandbox.js';

const BEGUN = 'pawl: the command has begun';
const MOST_COMPLAINT_BYTES = 2000;

/** Pawl starts, pauses and kills a user's sandbox as it does `local`, and takes it to isolate no more than that. */
export function providerOf(sandbox: Sandbox): SandboxProvider {
  return {
    ...local,
    name: sandbox.name,
    async open(spec) {
      const host = await local.open(spec);
      const run: OpenSandbox['run'] = (command, options) =>
        runWrapped(sandbox, host, accessOf(spec, host), command, options);
      const { places, tools, node, gatewayUrl } = host;
      return {
        ...{ places, tools, node, gatewayUrl, run },
        whilePaused: (work) => host.whilePaused(work),
        close: () => host.close(),
      };
    },
  };
}

function accessOf({ hide, mounts, tools, network }: SandboxSpec, { places, node, gatewayUrl }: OpenSandbox): Access {
  return {
    // Testers work in the temporary folder, with the hidden tests.
    hidden: [tmpdir(), ...hide],
    readable: [node, ...mounts, ...(tools ? [tools] : [])],
    writable: [places.workspace, places.home, places.tmp, places.exchange],
    network,
    gatewayUrl,
  };
}

/** A wrapper's own failure must not pass for a failing test, so the command first says that it has begun. */
async function runWrapped(
  sandbox: Sandbox,
  host: OpenSandbox,
  access: Access,
  command: string,
  options: RunOptions,
): Promise<number> {
  const words = sandbox.wrap(['/bin/sh', '-c', `echo '${BEGUN}'; exec sh -c "$1"`, 'sh', command], access);
  let begun = false;
  let early = Buffer.alloc(0);
  const onStdout = (chunk: Buffer): void => {
    if (begun) return options.onStdout(chunk);
    early = Buffer.concat([early.subarray(-MOST_COMPLAINT_BYTES), chunk]);
    const at = early.indexOf(`${BEGUN}\n`);
    begun = at >= 0;
    if (begun) options.onStdout(early.subarray(at + BEGUN.length + 1));
  };
  const exitCode = await host.run(`exec ${words.map(shellWord).join(' ')}`, { ...options, onStdout });
  if (begun || options.signal?.aborted) return exitCode;
  throw new Error(`the ${sandbox.name} sandbox did not start its command (exit ${exitCode}). ${String(early)}`.trim());
}
