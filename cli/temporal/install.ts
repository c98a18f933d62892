import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { lock } from 'proper-lockfile';
import { InputError } from '../../dags/input-error.js';
import { cacheFolder, isProgram, onPath } from '../paths.js';
import { note } from '../terminal/print.js';

const installation = (): string => join(cacheFolder(), 'temporal');
const programIn = (folder: string): string => join(folder, 'bin', 'temporal');

/** The Temporal CLI, which holds the server, if this machine has it. */
export function findTemporal(): string | undefined {
  const chosen = process.env.PAWL_TEMPORAL_BIN;
  if (chosen && !isProgram(chosen)) {
    throw new InputError(`PAWL_TEMPORAL_BIN: ${chosen} is not a program. Point it at the Temporal CLI, or unset it.`);
  }
  return chosen || (onPath('temporal') ?? [programIn(installation())].find(isProgram));
}

export async function ensureTemporal(): Promise<string> {
  const found = findTemporal();
  if (found) return found;
  await mkdir(cacheFolder(), { recursive: true });
  // Two first runs may race. The second waits, and then finds what the first installed.
  const retries = { retries: 1800, factor: 1, minTimeout: 500 };
  const unlock = await lock(installation(), { realpath: false, retries, onCompromised: () => undefined });
  try {
    return findTemporal() ?? (await install());
  } finally {
    await unlock().catch(() => undefined);
  }
}

async function install(): Promise<string> {
  const conda = ['micromamba', 'mamba', 'conda'].find(onPath);
  const sources = [
    ...(conda ? [{ name: `conda-forge, with ${conda}`, fetch: (into: string) => fromConda(conda, into) }] : []),
    { name: "Temporal's own download", fetch: fromSdk },
  ];
  const faults: string[] = [];
  for (const { name, fetch } of sources) {
    note(`Installing the Temporal server, once, from ${name}, into ${installation()}`);
    const draft = await mkdtemp(`${installation()}-`);
    try {
      await fetch(join(draft, 'temporal'));
      await rm(installation(), { recursive: true, force: true });
      await rename(join(draft, 'temporal'), installation());
      return programIn(installation());
    } catch (error) {
      faults.push(`  ${name}: ${(error as Error).message.split('\n', 1)[0]}`);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }
  const fix = 'Install the Temporal CLI yourself, and put it on PATH or name it in PAWL_TEMPORAL_BIN.';
  throw new Error(['the Temporal server could not be installed.', ...faults, fix].join('\n'));
}

async function fromConda(client: string, into: string): Promise<void> {
  await execa(client, ['create', '-y', '-q', '-p', into, '--override-channels', '-c', 'conda-forge', 'temporalio-cli']);
}

/** The SDK downloads the server only as part of starting one. */
async function fromSdk(into: string): Promise<void> {
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  const downloadDir = join(into, 'bin');
  await mkdir(downloadDir, { recursive: true });
  const server = await TestWorkflowEnvironment.createLocal({
    server: { executable: { type: 'cached-download', downloadDir } },
  });
  await server.teardown();
  const program = (await readdir(downloadDir)).map((name) => join(downloadDir, name)).find(isProgram);
  if (!program) throw new Error('the download holds no program');
  await rename(program, programIn(into));
}
