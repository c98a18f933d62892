import { basename, dirname, extname, isAbsolute, resolve } from 'node:path';
import { z } from 'zod';
import { PROVIDERS, type Provider } from '../sandbox/gateway/types.js';
import { readYamlFile } from '../tasks/yaml-file.js';
import { fields, listOf, mapOf, oneOf, text } from '../tasks/yaml-schema.js';

const inWorkspace = (path: string): boolean => !isAbsolute(path) && !path.split('/').includes('..');
const variables = mapOf(z.string('expected text.')).refine(
  (env) => [...env.keys()].every((name) => /^[A-Za-z_]\w*$/.test(name)),
  "a variable's name is letters, digits and underscores.",
);

const schema = fields({
  name: text.optional(),
  version: text.optional(),
  install: text.optional(),
  command: text,
  mounts: listOf(text).default(() => []),
  env: variables.default(() => new Map()),
  plan: text.refine(inWorkspace, 'expected a path inside the workspace, such as plan.json.').optional(),
  provider: oneOf(PROVIDERS).optional(),
});

/** A team's own agent, in a few lines of YAML. */
export interface AgentFile {
  name: string;
  custom: { command: string; install?: string; plan?: string; version?: string };
  mounts: string[];
  /** As `--env` takes them. */
  env: string[];
  provider?: Provider;
}

export async function readAgentFile(path: string): Promise<AgentFile> {
  const file = await readYamlFile(path);
  const { name, mounts, env, provider, ...custom } = file.parse(schema);
  const folder = resolve(dirname(path));
  return {
    name: name ?? basename(path, extname(path)),
    custom,
    mounts: mounts.map((mount) => resolve(folder, mount)),
    env: [...[...env].map(([name, value]) => `${name}=${value}`), `PAWL_AGENT_DIR=${folder}`],
    provider,
  };
}
