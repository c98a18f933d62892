import { join } from 'node:path';
import { execa } from 'execa';
import { shellWord } from '../agents/shell.js';
import { cacheFolder } from '../sandbox/cache.js';
import { needs } from './needs.js';

const VALIDATOR = 'harbor.utils.trajectory_validator';
const PYTHON = process.env.PAWL_TEST_HARBOR_PYTHON || join(cacheFolder(), 'harbor/bin/python');

export const needsHarbor = (context): void =>
  needs(context, "Harbor's validator (run .ci/install-harbor)", `${shellWord(PYTHON)} -c 'import ${VALIDATOR}'`);

/** What Harbor's own validator says against an ATIF file; `null` if it accepts it. */
export async function harborObjection(file: string): Promise<string | null> {
  const { failed, all } = await execa(PYTHON, ['-m', VALIDATOR, file], { reject: false, all: true });
  return failed ? all : null;
}
