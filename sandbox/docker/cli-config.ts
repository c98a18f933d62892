import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { EnvironmentError } from '../environment.js';

export type HostEnv = Readonly<Record<string, string | undefined>>;

const CliConfig = z.object({
  currentContext: z.string().optional(),
  auths: z
    .record(z.string(), z.object({ auth: z.string().optional(), identitytoken: z.string().optional() }))
    .nullish(),
  credsStore: z.string().optional(),
  credHelpers: z.record(z.string(), z.string()).optional(),
});

export function configFolder(env: HostEnv): string {
  return env.DOCKER_CONFIG || join(env.HOME || homedir(), '.docker');
}

/** The Docker CLI's `config.json`. */
export function cliConfig(env: HostEnv): z.infer<typeof CliConfig> {
  const path = join(configFolder(env), 'config.json');
  return existsSync(path) ? readSettings(path, CliConfig) : {};
}

export function readSettings<Settings>(path: string, schema: z.ZodType<Settings>): Settings {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8').trim() || '{}'));
  } catch {
    // The parser's own message could quote a password.
    throw new EnvironmentError(`${path} cannot be read as Docker's settings: repair or remove it`);
  }
}
