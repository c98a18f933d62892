import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { EnvironmentError } from '../sandbox/environment.js';
import type { Program } from './agent.js';

const PYTHON = '3.12';
const GLIBC = '2.28';

const manylinux = (cpu: string): string[] =>
  ['manylinux2014', ...[17, 24, 26, 27, 28].map((minor) => `manylinux_2_${minor}`)].map((tag) => `${tag}_${cpu}`);

/** What conda and pip call each platform. */
const TARGETS: Record<string, { conda: string; wheels: string[] } | undefined> = {
  'linux/x64': { conda: 'linux-64', wheels: manylinux('x86_64') },
  'linux/arm64': { conda: 'linux-aarch64', wheels: manylinux('aarch64') },
  'darwin/x64': { conda: 'osx-64', wheels: ['macosx_13_0_x86_64'] },
  'darwin/arm64': { conda: 'osx-arm64', wheels: ['macosx_14_0_arm64'] },
};

/** The interpreter of a `pythonProgram`. */
export function pythonIn(tools: string): string {
  return `${tools}/python/bin/python${PYTHON}`;
}

/**
 * A package from the user's Python index, with a Python of its own from conda-forge, since wheels fit one version only.
 * Only wheels are taken, so no build script runs on the host.
 */
export function pythonProgram(name: string, version: string, pins: readonly string[]): Program {
  return {
    version,
    async install(folder, { os, arch }) {
      const target = TARGETS[`${os}/${arch}`];
      if (!target) throw new EnvironmentError(`${name} is not available for ${os}/${arch}`);
      const work = join(folder, 'installer');
      const installer = join(work, 'host');
      await createPython(name, work, ['--prefix', installer, 'pip']);
      await createPython(name, work, ['--prefix', join(folder, 'python'), '--platform', target.conda]);
      const { execa } = await import('execa');
      await execa(join(installer, 'bin/python'), [
        ...['-I', '-m', 'pip', 'install', '--quiet', '--only-binary=:all:'],
        ...target.wheels.map((tag) => `--platform=${tag}`),
        `--target=${join(folder, `python/lib/python${PYTHON}/site-packages`)}`,
        ...[`${name}==${version}`, ...pins],
      ]);
      await rm(work, { recursive: true });
    },
  };
}

async function createPython(program: string, root: string, flags: string[]): Promise<void> {
  const { execa, ExecaError } = await import('execa');
  const common = ['--yes', '--quiet', '--no-pyc', '--root-prefix', root, '--override-channels', '-c', 'conda-forge'];
  try {
    await execa('micromamba', ['create', ...common, ...flags, `python=${PYTHON}`], {
      env: { CONDA_OVERRIDE_GLIBC: GLIBC },
    });
  } catch (error) {
    if (!(error instanceof ExecaError) || error.code !== 'ENOENT') throw error;
    throw new EnvironmentError(`${program} needs micromamba on this computer, to fetch its Python: install it`);
  }
}
