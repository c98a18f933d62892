import type { PawlYaml, UnitEntry } from './schema.js';
import type { Unit } from '../../tasks/task.js';
import { linkUnits } from '../../tasks/unit-graph.js';
import { quote } from '../../tasks/wording.js';
import type { YamlFile } from '../../tasks/yaml-file.js';
import { parseBoolean } from '../../tasks/yaml-schema.js';

type Testing = Pick<Unit, 'tested' | 'test' | 'match'>;

/** The units of a pawl.yaml, each with its own way of being tested. */
export function readUnits(file: YamlFile, task: PawlYaml): Unit[] {
  if (task.test && task.suite) {
    throw file.error(['suite'], '"suite" stands in place of "test", and the task has both. Remove one.');
  }
  const listed = [...task.units].map(([id, entry]) => ({
    id,
    requirement: entry.requirement,
    needs: readNeeds(file, task, id, entry),
    scope: entry.scope,
    ...readTesting(file, task, id, entry),
  }));
  const units = linkUnits(listed, (message, { id }, need) =>
    file.error(need === undefined ? ['units', id] : ['units', id, 'needs', need], message),
  );
  if (!units.some((unit) => unit.tested)) {
    throw file.error(['units'], 'the task has no tested unit, so nothing could be scored. Give a unit a test.');
  }
  return units;
}

function readNeeds(file: YamlFile, task: PawlYaml, id: string, entry: UnitEntry): string[] {
  if (entry.needs.length > 0) return entry.needs;
  // `needs: null` means none, unless a unit goes by that name.
  const word = file.bareWord(['units', id, 'needs']);
  return word && task.units.has(word) ? [word] : [];
}

function readTesting(file: YamlFile, task: PawlYaml, id: string, { test, match }: UnitEntry): Testing {
  const fault = (key: string, problem: string): Error => file.error(['units', id, key], `unit ${quote(id)} ${problem}`);
  const switchedOn = test === null ? null : parseBoolean(file.bareWord(['units', id, 'test']) ?? '');
  if (switchedOn === false) return { tested: false, test: null, match: [] };
  const ownCommand = switchedOn ? null : test;

  if (match.length > 0) {
    if (ownCommand || task.suite) return { tested: true, test: ownCommand, match };
    throw fault('match', 'has "match", but the task has no "suite" to pick tests from. Add one, or its own "test".');
  }
  const command = ownCommand ?? task.test;
  if (command) return { tested: true, test: command, match };
  throw task.suite
    ? fault('match', 'picks no tests from the suite. Give it "match", its own "test", or "test: false".')
    : fault('test', 'has no test command. Give it or the task a "test", or mark it "test: false".');
}
