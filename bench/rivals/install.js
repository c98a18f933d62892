// Everything here is installed once, below bench/ in Pawl's cache.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { cached } from '../../dist/sandbox/cache.js';
import { Unavailable } from '../tools.js';

const PYTHON = '3.12';
/** conda-forge's builds of version 5 call themselves "dev", which Inspect refuses. */
const COMPOSE = '2.40.1';

const succeeds = async (file, args) => !(await execa(file, args, { reject: false })).failed;

function installed(name, version, fill) {
  return cached(`bench/${name}-${version}`, (folder) => {
    console.error(`Installing ${name} ${version} in Pawl's cache`);
    return fill(folder);
  }).catch((error) => {
    if (error instanceof Unavailable) throw error;
    const reason = (error.stderr?.trim() || error.message).split('\n').at(-1);
    throw new Unavailable(`${name} ${version} could not be installed: ${reason}`);
  });
}

async function fromConda(name, version, otherWay) {
  const folder = await installed(name, version, async (draft) => {
    if (!(await succeeds('micromamba', ['--version']))) throw new Unavailable(`install micromamba, or ${otherWay}`);
    await execa`micromamba create --quiet --yes --prefix ${draft}/env --channel conda-forge ${name}=${version}`;
  });
  return join(folder, 'env/bin', name);
}

async function python() {
  const probe = `import ensurepip, sys; assert sys.version_info >= (${PYTHON.replace('.', ', ')})`;
  if (await succeeds('python3', ['-c', probe])) return 'python3';
  return fromConda('python', PYTHON, `Python ${PYTHON} or later with venv as python3`);
}

/** Gives a function that runs the package's command, from a virtual environment of its own. */
export async function fromPyPI(name, version, command) {
  const folder = await installed(name, version, async (draft) => {
    await execa`${await python()} -m venv ${draft}`;
    await execa`${draft}/bin/python -m pip install --quiet --disable-pip-version-check ${name}==${version}`;
  });
  // The script's first line names the folder that it was installed in, which has since been renamed.
  return (args, options) => execa(join(folder, 'bin/python'), [join(folder, 'bin', command), ...args], options);
}

/** Adds what `docker compose` needs to an engine's variables. If the client lacks the plugin, `config` is made for it. */
export async function withCompose(env, config) {
  if (await succeeds('docker', ['compose', 'version'])) return env;
  const plugin = await fromConda('docker-compose', COMPOSE, "Docker's compose plugin");
  mkdirSync(join(config, 'cli-plugins'), { recursive: true });
  symlinkSync(plugin, join(config, 'cli-plugins/docker-compose'));
  // The user's contexts are not in the new folder.
  const { stdout: host } = await execa({ env })`docker context inspect --format {{.Endpoints.docker.Host}}`;
  return { DOCKER_HOST: host, DOCKER_CONTEXT: undefined, DOCKER_CONFIG: config };
}
