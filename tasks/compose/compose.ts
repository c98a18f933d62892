import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { InputError } from '../../dags/input-error.js';
import { readCapabilities, refuseHostInFile, refuseHostInService } from './host.js';
import { ComposePaths } from './paths.js';
import { Setting } from './setting.js';
import { joinWords, parseEnvFile, parseMegabytes, splitWords, type Variables } from './syntax.js';
import { isHostName } from '../names.js';
import type { Asset, Container, Dockerfile, Service } from '../task.js';
import { readText } from '../text-file.js';
import { readYamlFile } from '../yaml-file.js';

/** Keys that could change what a test sees, and that Pawl does not apply. */
const UNAPPLIED_KEYS = ['user', 'hostname', 'links', 'extra_hosts', 'sysctls', 'ulimits', 'shm_size', 'platform'];

interface ComposeOptions {
  /** No path may leave it. */
  taskFolder: string;
  /** The only variables that the file sees. */
  variables: Record<string, string>;
  /** What the variables give for the harness's own log folders. Binds of these are left out. */
  logFolders?: string[];
}

export interface ComposeService {
  image: string | null;
  /** Real paths, inside the task. */
  build: Omit<Dockerfile, 'secrets'> | null;
  env: Record<string, string>;
  entrypoint: string[] | null;
  command: string[] | null;
  workdir: string | null;
  /** Its health check, as a shell command. */
  ready: string | null;
  capabilities: string[];
  binds: Asset[];
  resources: Container['resources'];
  warnings: string[];
  /** An error at the line of one of its keys. */
  error: (key: string, message: string) => InputError;
}

/** The services that a compose file starts, by name. Whatever asks for the host is an `InputError`. */
export async function readCompose(path: string, options: ComposeOptions): Promise<Map<string, ComposeService>> {
  const variables = new Map(Object.entries(options.variables));
  const file = Setting.root(await readYamlFile(path), variables);
  const [taskFolder, composeFolder] = [await realpath(options.taskFolder), await realpath(dirname(path))];
  const paths = new ComposePaths(taskFolder, composeFolder, options.logFolders ?? []);
  refuseHostInFile(file);

  const services = new Map<string, ComposeService>();
  for (const [name, service] of file.at('services').entries()) {
    if (!isHostName(name)) throw service.error('use letters, digits and hyphens in its name.');
    refuseHostInService(service);
    const read: ComposeService = {
      image: service.at('image').text(),
      build: await readBuild(service.at('build'), paths, variables),
      env: await readEnvironment(service, paths, variables),
      entrypoint: readWords(service.at('entrypoint')),
      command: readWords(service.at('command')),
      workdir: service.at('working_dir').text(),
      ready: readHealthCheck(service.at('healthcheck')),
      capabilities: readCapabilities(service),
      binds: [...(await paths.bindsOf(service)), ...(await paths.secretsOf(service, file))],
      resources: readResources(service),
      warnings: unapplied(service).map((setting) => setting.error('Pawl does not apply this.').message),
      error: (key, message) => service.at(key).error(message),
    };
    // Compose starts a service that has a profile only when asked to.
    if (!service.at('profiles').isOn) services.set(name, read);
  }
  return services;
}

/** A service to run beside the sandboxes. One that would not run as written is refused. */
export function asService(service: ComposeService): Service {
  const { image, env, command, ready, error } = service;
  const unfit = (key: string, what: string): InputError =>
    error(key, `Pawl cannot ${what} an extra service. Name an image that is ready as it is.`);
  if (service.build) throw unfit('build', 'build');
  if (image === null) throw error('image', 'missing or empty. Add it.');
  if (service.binds.length > 0) throw unfit('volumes', "mount the task's files in");
  if (service.entrypoint) throw unfit('entrypoint', 'change the entry point of');
  if (service.workdir) throw unfit('working_dir', 'change the working folder of');
  if (service.capabilities.length > 0) throw unfit('cap_add', 'add capabilities to');
  return { image, env, ...(command && { command }), ...(ready && { ready }) };
}

async function readBuild(build: Setting, paths: ComposePaths, variables: Variables): Promise<ComposeService['build']> {
  if (build.isText) {
    const context = await paths.require(build, build.text() ?? '.');
    return { context, path: await paths.require(build, 'Dockerfile', context), args: {} };
  }
  if (!build.isMapping) return null;
  const unsupported = ['target', 'dockerfile_inline'].map((key) => build.at(key)).find(({ isOn }) => isOn);
  if (unsupported) throw unsupported.error('Pawl builds only the whole of a Dockerfile that is a file. Remove it.');
  const context = await paths.require(build.at('context'), build.at('context').text() ?? '.');
  const path = await paths.require(build.at('dockerfile'), build.at('dockerfile').text() ?? 'Dockerfile', context);
  return { context, path, args: Object.fromEntries(readPairs(build.at('args'), variables)) };
}

async function readEnvironment(
  service: Setting,
  paths: ComposePaths,
  variables: Variables,
): Promise<Record<string, string>> {
  const sources: Iterable<[string, string]>[] = [];
  for (const entry of service.at('env_file').items()) {
    const typed = (entry.isText ? entry : entry.at('path')).text() ?? '';
    const isOptional = entry.isMapping && entry.at('required').isText && !entry.at('required').isOn;
    const path = isOptional ? await paths.find(entry, typed) : await paths.require(entry, typed);
    const text = path === null ? '' : await readText(path);
    sources.push(entry.explained(() => parseEnvFile(text, variables)));
  }
  sources.push(readPairs(service.at('environment'), variables));
  return Object.fromEntries(sources.flatMap((pairs) => [...pairs]));
}

/** A mapping, or a list of `NAME=value`. A name alone takes its value from the variables, or is left out. */
function readPairs(pairs: Setting, variables: Variables): [string, string][] {
  const typed = pairs.isMapping
    ? pairs.entries().map(([name, value]) => [name, value.exactText()])
    : pairs.texts().map((pair) => pair.split(/=(.*)/s));
  return typed.flatMap(([name, own]): [string, string][] => {
    const value = own ?? variables.get(name!);
    return name && value !== undefined ? [[name, value]] : [];
  });
}

function readWords(command: Setting): string[] | null {
  if (command.isText) return command.explained(() => splitWords(command.exactText()!));
  return command.isOn ? command.texts() : null;
}

function readHealthCheck(check: Setting): string | null {
  const test = check.at('test');
  const [kind, ...words] = test.texts();
  // `true`, so that the image's own check is not used either.
  if (check.at('disable').isOn || kind === 'NONE') return 'true';
  if (test.isText || kind === undefined) return test.isText ? test.text() : null;
  if (kind === 'CMD') return joinWords(words);
  if (kind === 'CMD-SHELL') return words.join(' ');
  throw test.error('a list must start with CMD, CMD-SHELL or NONE.');
}

function readResources(service: Setting): Container['resources'] {
  const limits = service.at('deploy', 'resources', 'limits');
  const cpus = limits.at('cpus').number() ?? service.at('cpus').number();
  const memory = [limits.at('memory'), service.at('mem_limit')].find(({ isOn }) => isOn);
  const memoryMb = memory?.explained(() => parseMegabytes(memory.text()!));
  return { ...(cpus ? { cpus } : {}), ...(memoryMb ? { memoryMb } : {}) };
}

function unapplied(service: Setting): Setting[] {
  const networks = service.at('networks').isMapping ? service.at('networks').entries() : [];
  const aliases = networks.map(([, network]) => network.at('aliases'));
  return [...UNAPPLIED_KEYS.map((key) => service.at(key)), ...aliases].filter(({ isOn }) => isOn);
}
