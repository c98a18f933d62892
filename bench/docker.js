import { join } from 'node:path';
import { execa } from 'execa';
import { addressOf, CAN_START_ENGINE, engineFolder, startEngine, stopEngine } from '../e2e/docker-engine.js';
import { inRepository, Unavailable } from './tools.js';

/** node, git, bash and the GNU tools, copied from the host, so that no registry is needed. */
export const IMAGE = 'pawl-test/toolbox';

const succeeds = async (script) => !(await execa('sh', ['-c', script], { reject: false })).failed;

/** Gives the variables that name an engine with `IMAGE`: a private one where that can start, else the user's. */
export async function openDocker() {
  const folder = !process.env.DOCKER_HOST && (await succeeds(CAN_START_ENGINE)) ? engineFolder() : null;
  if (folder) startEngine(folder);
  else if (!(await succeeds('docker version'))) throw new Unavailable('no Docker engine answers');
  const env = folder ? { DOCKER_HOST: addressOf(folder) } : {};
  await execa('sh', [join(inRepository('e2e'), 'docker-image.sh'), IMAGE, process.execPath], { env });
  return { env, close: () => folder && stopEngine(folder) };
}
