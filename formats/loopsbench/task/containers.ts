import { realpath } from 'node:fs/promises';
import { basename, dirname, relative, resolve } from 'node:path';
import { InputError } from '../../../dags/input-error.js';
import { isWithin } from '../../../store/paths.js';
import type { Setting } from '../../../tasks/compose/setting.js';
import { asService, readCompose, type ComposeService } from '../../../tasks/compose/compose.js';
import type { TaskFolder } from '../../../tasks/task-folder.js';
import type { Asset, Container, Dockerfile, Service } from '../../../tasks/task.js';
import { TESTS } from './spec.js';

const COMPOSE_FILES = ['docker-compose.yaml', 'docker-compose.yml'];
const LOG_FOLDERS = { TASK_LOGS_PATH: '/loopsbench/logs', TASK_AGENT_LOGS_PATH: '/loopsbench/agent-logs' };

/** What a task's compose file says of the agent's container, the tester's, and the others. */
interface Containers extends Pick<Container, 'env' | 'capabilities' | 'resources'> {
  /** One of these two is `null`. */
  build: Omit<Dockerfile, 'secrets'> | null;
  image: string | null;
  testerEnv: Record<string, string>;
  testerBinds: Asset[];
  services: Record<string, Service>;
  warnings: string[];
}

export async function assetOf(task: TaskFolder, path: string, target: string): Promise<Asset> {
  return { source: relative(await realpath(task.path), await realpath(path)), target };
}

export async function readContainers(task: TaskFolder, settings: Setting): Promise<Containers> {
  const prebuilt = `loopsbench/loopsbench-${basename(resolve(task.path)).replaceAll('_', '-').toLowerCase()}:latest`;
  const path = await findComposeFile(task, settings.at('docker', 'compose_file'));
  const all = path ? await readServices(task, path, prebuilt) : new Map<string, ComposeService>();
  const [client, tester] = [all.get('client'), all.get('tester')];
  if (path && !client) throw new InputError(`${path}: there is no service named "client". Add the agent's container.`);
  if (client?.binds.length) {
    throw client.error('volumes', "Pawl shows none of the task's files to the agent. Copy them into the image.");
  }

  const image = client?.image ?? prebuilt;
  const build = client?.build ?? (image === prebuilt ? await ownDockerfile(task) : null);
  const extras = [...all].filter(([name]) => name !== 'client' && name !== 'tester');
  return {
    build,
    image: build ? null : image,
    env: client?.env ?? {},
    capabilities: [...new Set([client, tester].flatMap((service) => service?.capabilities ?? []))],
    resources: largerLimits(client?.resources ?? {}, tester?.resources ?? {}),
    testerEnv: tester?.env ?? {},
    testerBinds: tester?.binds ?? [],
    services: Object.fromEntries(extras.map(([name, service]) => [name, asService(service)])),
    warnings: [...[...all.values()].flatMap(({ warnings }) => warnings), ...[client, tester].flatMap(unrunCommands)],
  };
}

async function findComposeFile(task: TaskFolder, setting: Setting): Promise<string | null> {
  const typed = setting.text();
  if (typed === null || COMPOSE_FILES.includes(typed.toLowerCase())) return task.find('file', ...COMPOSE_FILES);
  if (!isWithin(resolve(task.path, typed), resolve(task.path))) {
    throw setting.error('it leaves the task folder. Name a file inside it.');
  }
  return task.checkedPath('file', typed);
}

function readServices(task: TaskFolder, path: string, image: string): Promise<Map<string, ComposeService>> {
  const values = Object.entries({
    ...LOG_FOLDERS,
    TASK_DOCKER_CLIENT_IMAGE_NAME: image,
    TASK_DOCKER_TESTER_IMAGE_NAME: image,
    TASK_DOCKER_CLIENT_CONTAINER_NAME: 'client',
    TASK_DOCKER_TESTER_CONTAINER_NAME: 'tester',
    TASK_DOCKER_NAME_PREFIX: 'loopsbench',
    CONTAINER_LOGS_PATH: '/logs',
    CONTAINER_AGENT_LOGS_PATH: '/agent-logs',
    TEST_DIR: TESTS,
    // Relative, so that the task is the same wherever it lies.
    TASK_DIR: relative(dirname(path), task.path) || '.',
  });
  const variables = Object.fromEntries(
    ['LOOPSBENCH_', 'LHB_'].flatMap((prefix) => values.map(([name, value]) => [prefix + name, value] as const)),
  );
  return readCompose(path, { taskFolder: task.path, variables, logFolders: Object.values(LOG_FOLDERS) });
}

async function ownDockerfile(task: TaskFolder): Promise<Containers['build']> {
  const path = await task.find('file', 'dockerfile');
  return path === null ? null : { path: await realpath(path), context: await realpath(task.path) };
}

/** Both containers get the same limits, and neither may get less than it asks for. */
function largerLimits(one: Container['resources'], other: Container['resources']): Container['resources'] {
  const cpus = Math.max(one.cpus ?? 0, other.cpus ?? 0);
  const memoryMb = Math.max(one.memoryMb ?? 0, other.memoryMb ?? 0);
  return { ...(cpus > 0 && { cpus }), ...(memoryMb > 0 && { memoryMb }) };
}

function unrunCommands(service: ComposeService | undefined): string[] {
  const command = [...(service?.entrypoint ?? []), ...(service?.command ?? [])].join(' ');
  const onlyWaits = /^((\/bin\/)?(ba)?sh( -l?c)? ?)?(sleep \w+|tail -f \/dev\/null)?$/.test(command);
  return onlyWaits ? [] : [service!.error('command', 'Pawl does not run this, nor an entry point.').message];
}
