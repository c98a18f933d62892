import { join } from 'node:path';
import { InputError } from '../../../dags/input-error.js';
import { isWithin } from '../../../store/paths.js';
import { asService, readCompose, type ComposeService } from '../../../tasks/compose/compose.js';
import type { Container, Dockerfile, Task } from '../../../tasks/task.js';
import type { Config } from './config.js';
import type { TaskFiles } from './files.js';
import { networkOf } from './network.js';
import type { EnvironmentToml } from './schema.js';
import type { Startup } from './spec.js';

const AGENT_SERVICE = 'main';
const SECRET_FOLDERS = ['tests', 'solution', 'steps'];
const LOG_FOLDERS = {
  HOST_VERIFIER_LOGS_PATH: '/logs/verifier',
  ENV_VERIFIER_LOGS_PATH: '/logs/verifier',
  HOST_AGENT_LOGS_PATH: '/logs/agent',
  ENV_AGENT_LOGS_PATH: '/logs/agent',
  HOST_ARTIFACTS_PATH: '/logs/artifacts',
  ENV_ARTIFACTS_PATH: '/logs/artifacts',
};

interface HarborEnvironment extends Pick<Task, 'image' | 'dockerfile' | 'services' | 'serviceBuilds'> {
  container: Container;
  startup: Startup;
}

/** The agent's container, from `[environment]` and environment/. */
export async function readEnvironment(files: TaskFiles, { environment }: Config): Promise<HarborEnvironment> {
  const folder = await files.folder('environment');
  const recipe = await files.file('environment/Dockerfile');
  const composeFile = await files.file('environment/docker-compose.yaml');
  const services = composeFile ? await readServices(files, composeFile) : new Map<string, ComposeService>();
  const main = services.get(AGENT_SERVICE);
  services.delete(AGENT_SERVICE);

  const image = environment.docker_image || (main?.build || recipe ? null : (main?.image ?? null));
  const build = image ? null : (main?.build ?? (recipe && { path: recipe, context: join(files.root, folder!) }));
  if (!image && !build) throw files.error('environment/Dockerfile', 'missing. Add it, or set docker_image.');
  const startup = startupOf(environment);
  const serviceBuilds: Task['serviceBuilds'] = {};
  for (const [name, service] of services) {
    if (!service.build) continue;
    serviceBuilds[name] = await withSecrets(files, service.build);
    // Its image is named when the task is stored.
    services.set(name, { ...service, build: null, image: '' });
  }
  return {
    image,
    dockerfile: build ? await withSecrets(files, build) : null,
    services: Object.fromEntries([...services].map(([name, service]) => [name, asService(service)])),
    serviceBuilds,
    container: {
      workdir: environment.workdir ?? main?.workdir ?? null,
      env: main?.env ?? {},
      capabilities: main?.capabilities ?? [],
      resources: { ...main?.resources, ...resourcesOf(environment) },
      testerAssets: [],
      solution: null,
    },
    startup: {
      ...startup,
      files: recipe || composeFile ? null : folder,
      entrypoint: main?.entrypoint ?? undefined,
      command: main?.command ?? undefined,
      ready: main?.ready ?? undefined,
    },
  };
}

export function startupOf(environment: EnvironmentToml): Startup {
  const { env, allow_internet: online = true, healthcheck } = environment;
  return { env, ...networkOf([environment], { online }), files: null, healthCheck: healthcheck ?? null };
}

export function resourcesOf({ cpus, memory, memory_mb: memoryMb = memory }: EnvironmentToml): Container['resources'] {
  return { ...(cpus ? { cpus } : {}), ...(memoryMb ? { memoryMb } : {}) };
}

async function readServices(files: TaskFiles, path: string): Promise<Map<string, ComposeService>> {
  const services = await readCompose(path, {
    taskFolder: files.root,
    variables: { ...LOG_FOLDERS, CONTEXT_DIR: '.', TEST_DIR: '/tests' },
    logFolders: Object.values(LOG_FOLDERS),
  });
  const [unapplied] = [...services.values()].flatMap(({ warnings }) => warnings);
  if (unapplied) throw new InputError(`${unapplied} Run this task with Harbor.`);
  const main = services.get(AGENT_SERVICE);
  if (main?.binds.length)
    throw main.error('volumes', "Pawl cannot mount the task's files. COPY them in the Dockerfile.");
  return services;
}

async function withSecrets(files: TaskFiles, build: Omit<Dockerfile, 'secrets'>): Promise<Dockerfile> {
  const secrets: string[] = [];
  for (const name of SECRET_FOLDERS) {
    const secret = await files.realFolder(name);
    if (secret === null) continue;
    if (isWithin(build.context, secret)) throw files.error(name, "it holds the agent's image. Make them separate.");
    secrets.push(secret);
  }
  return { ...build, secrets };
}
