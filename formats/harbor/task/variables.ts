import { InputError } from '../../../dags/input-error.js';
import type { Variables } from './spec.js';

/** Only a whole value is a reference. */
const REFERENCE = /^\$\{([^}:]+)(?::-(.*))?\}$/;

/** Fills in references from what the user `passed`, and never from the host's environment. */
export function fillVariables(variables: Variables, passed: Readonly<Record<string, string>>): Record<string, string> {
  const fill = (value: string): string => {
    const [, name, fallback] = REFERENCE.exec(value) ?? [];
    if (name === undefined) return value;
    if (Object.hasOwn(passed, name)) return passed[name]!;
    if (fallback !== undefined) return fallback;
    throw new InputError(`the task needs the variable ${name}. Start a run with --env ${name}`);
  };
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, fill(value)]));
}
