import { InputError } from '../../dags/input-error.js';

/** One version of a package in a registry. */
export interface PackageName {
  registry: 'pypi' | 'npm';
  name: string;
  version: string;
}

const FORMS = {
  pypi: { pattern: /^([a-z0-9][\w.-]*)==(\d[\w.!+-]*)$/i, example: 'pypi:toolz==1.2.0' },
  npm: { pattern: /^((?:@\w[\w.-]*\/)?\w[\w.-]*)@(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$/, example: 'npm:qs@6.14.0' },
};

/** Reads `pypi:NAME==VERSION` or `npm:NAME@VERSION`. Anything that starts otherwise gives `null`. */
export function parsePackageName(source: string): PackageName | null {
  const registry = (['pypi', 'npm'] as const).find((prefix) => source.toLowerCase().startsWith(`${prefix}:`));
  if (!registry) return null;
  const { pattern, example } = FORMS[registry];
  const [, name, version] = pattern.exec(source.slice(registry.length + 1).trim()) ?? [];
  if (name && version) return { registry, name, version };
  throw new InputError(`${source}: a package needs a name and an exact version, as in ${example}.`);
}

export function showPackage({ registry, name, version }: PackageName): string {
  return `${registry}:${name}${registry === 'pypi' ? '==' : '@'}${version}`;
}
