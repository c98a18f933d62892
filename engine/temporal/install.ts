import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { InputError } from '../../dags/input-error.js';
import { cached, cacheFolder } from '../../sandbox/cache.js';
import { isProgram, onPath } from '../../store/paths.js';

const NAME = 'temporal';
const installation = (): string => join(cacheFolder(), NAME);
const programIn = (folder: string): string => join(folder, 'bin', 'temporal');

/** The Temporal CLI, which holds the server, if this machine has it. */
export function findTemporal(): string | undefined {
  const chosen = process.env.PAWL_TEMPORAL_BIN;
  if (chosen && !isProgram(chosen)) {
    throw new InputError(`PAWL_TEMPORAL_BIN: ${chosen} is not a program. Point it at the Temporal CLI, or unset it.`);
  }
  return chosen || (onPath('temporal') ?? [programIn(installation())].find(isProgram));
}

export async function ensureTemporal(onMessage?: (text: string) => void): Promise<string> {
  return findTemporal() ?? programIn(await cached(NAME, (into) => install(into, onMessage)));
}

async function install(into: string, onMessage?: (text: string) => void): Promise<void> {
  const conda = ['micromamba', 'mamba', 'conda'].find(onPath);
  const sources = [
    ...(conda ? [{ name: `conda-forge, with ${conda}`, fetch: () => fromConda(conda, into) }] : []),
    { name: "Temporal's own download", fetch: () => fromSdk(into) },
  ];
  const faults: string[] = [];
  for (const { name, fetch } of sources) {
    onMessage?.(`Installing the Temporal server, once, from ${name}, into ${installation()}`);
    await rm(into, { recursive: true, force: true });
    try {
      return await fetch();
    } catch (error) {
      faults.push(`  ${name}: ${(error as Error).message.split('\n', 1)[0]}`);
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
