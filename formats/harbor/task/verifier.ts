import { join } from 'node:path';
import { configError, type Config } from './config.js';
import { resourcesOf, startupOf } from './environment.js';
import type { TaskFiles } from './files.js';
import { networkOf } from './network.js';
import type { StepToml } from './schema.js';
import type { SeparateVerifier, Startup, Verifier } from './spec.js';

/** It always goes to a separate verifier. */
const ARTIFACTS = '/logs/artifacts';

/** How a step is tested. Its own files are in `folder`, which is the task's for a single step. */
export async function readVerifier(
  files: TaskFiles,
  config: Config,
  startup: Startup,
  step: StepToml,
  folder: string,
): Promise<Verifier> {
  const [own, shared] = [step.verifier, config.verifier];
  const isSeparate = (modeOf(own) ?? modeOf(shared)) === 'separate';
  const separate = isSeparate ? await readSeparate(files, config, startup, step, folder) : null;
  return {
    user: own.user ?? shared.user ?? null,
    ...networkOf([own, shared], separate?.startup ?? startup),
    // As in Harbor, a step that names no limit has the default one, and not the task's.
    timeoutMs: own.timeout_sec,
    env: { ...shared.env, ...own.env },
    tests: separate?.image ? [] : await testFolders(files, folder),
    separate,
  };
}

function modeOf({ environment_mode, environment }: Config['verifier']): string | undefined {
  return environment_mode ?? (environment && 'separate');
}

async function testFolders(files: TaskFiles, folder: string): Promise<string[]> {
  const script = join(folder, 'tests/test.sh');
  if (!(await files.file(script)) && !(await files.file('tests/test.sh'))) {
    throw files.error(script, 'missing. Add the script that writes the reward.');
  }
  const folders = [await files.folder('tests'), await files.folder(join(folder, 'tests'))];
  return [...new Set(folders)].filter((path) => path !== null);
}

async function readSeparate(
  files: TaskFiles,
  config: Config,
  startup: Startup,
  step: StepToml,
  folder: string,
): Promise<SeparateVerifier> {
  const environment = step.verifier.environment ?? config.verifier.environment ?? config.environment;
  const image =
    (await imageWithTests(files, step.verifier, join(folder, 'tests'))) ??
    (await imageWithTests(files, config.verifier, 'tests'));
  const artifacts = [...config.artifacts, ...step.artifacts].map(({ source, exclude, service }) => {
    if (exclude.length === 0 && service === 'main' && source.startsWith('/')) return source;
    const message = 'Pawl gives a verifier only whole, absolute paths of the main service. Run this task with Harbor.';
    throw configError(config.path, ['artifacts', source], message);
  });
  return {
    image,
    workdir: environment.workdir ?? null,
    resources: resourcesOf(environment),
    // Harbor runs no health check in a verifier's container.
    startup: {
      ...(!image && startup),
      ...startupOf(environment),
      files: image ? null : startup.files,
      healthCheck: null,
    },
    artifacts: [...new Set([ARTIFACTS, ...artifacts])],
  };
}

async function imageWithTests(
  files: TaskFiles,
  { environment }: Config['verifier'],
  tests: string,
): Promise<SeparateVerifier['image']> {
  if (environment?.docker_image) return { name: environment.docker_image };
  const compose = join(tests, 'docker-compose.yaml');
  if (await files.file(compose)) throw files.error(compose, 'Pawl cannot give a verifier services of its own.');
  return (await files.file(join(tests, 'Dockerfile'))) ? { folder: (await files.folder(tests))! } : null;
}
