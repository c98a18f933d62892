import { parse, TomlError } from 'smol-toml';
import { InputError } from '../../../dags/input-error.js';
import { foldName } from '../../../tasks/names.js';
import { quote } from '../../../tasks/wording.js';
import { taskToml, type NetworkToml, type TaskToml } from './schema.js';

export interface Config extends TaskToml {
  path: string;
  warnings: string[];
}

/** Reads the text of the task.toml at `path`. */
export function parseConfig(text: string, path: string): Config {
  const data = parseToml(text, path);
  const warnings: string[] = [];
  for (const issue of taskToml.safeParse(data).error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys') continue;
    const table = issue.path.reduce<unknown>((value, key) => (value as Record<PropertyKey, unknown>)[key], data);
    for (const key of issue.keys) {
      warnings.push(`${placeOf(path, [...issue.path, key])}: unknown key, which has no effect in Harbor either.`);
      Reflect.deleteProperty(table as object, key);
    }
  }
  const { data: config, error } = taskToml.safeParse(data);
  if (error) throw configError(path, error.issues[0]!.path, error.issues[0]!.message);

  checkAllowedHosts(config, path);
  const names = config.steps.map(({ name }) => foldName(name));
  const twin = names.findIndex((name, index) => names.indexOf(name) < index);
  if (twin >= 0) throw configError(path, ['steps', twin, 'name'], 'an earlier step has this name. Rename one.');
  return { ...config, path, warnings };
}

function checkAllowedHosts(config: TaskToml, path: string): void {
  const check = (table: NetworkToml | undefined, ...keys: PropertyKey[]): void => {
    if (!table?.allowed_hosts?.length || table.network_mode === 'allowlist') return;
    const message = 'it needs network_mode = "allowlist" in the same table. Add that, or remove it.';
    throw configError(path, [...keys, 'allowed_hosts'], message);
  };
  check(config.environment, 'environment');
  for (const [position, { agent, verifier }] of [config, ...config.steps].entries()) {
    const step = position === 0 ? [] : ['steps', position - 1];
    check(agent, ...step, 'agent');
    check(verifier, ...step, 'verifier');
    check(verifier.environment, ...step, 'verifier', 'environment');
  }
}

export function configError(path: string, keys: PropertyKey[], message: string): InputError {
  return new InputError(`${placeOf(path, keys)}: ${message}`);
}

function parseToml(text: string, path: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = error.message.split('\n', 1)[0]!.replace('Invalid TOML document: ', '');
    throw new InputError(`${path}:${error.line}:${error.column}: not valid TOML: ${reason}.`);
  }
}

function placeOf(path: string, keys: PropertyKey[]): string {
  const spell = (key: PropertyKey): string =>
    typeof key === 'number' ? `[${key}]` : `.${/^[\w-]+$/.test(String(key)) ? String(key) : quote(String(key))}`;
  return `${path}: ${keys.map(spell).join('').slice(1)}`;
}
