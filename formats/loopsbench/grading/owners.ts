import type { UnitTests } from '../task/spec.js';

const UNIT_RUNNER = /test_unit\[([^\]]+)\]/;

/** Whether this one test stands for the whole of a unit. */
export function isWholeUnit(test: string): boolean {
  return UNIT_RUNNER.test(test);
}

/** Says which units a test belongs to. */
export class Owners {
  private readonly byAlias = new Map<string, string>();
  private readonly byName = new Map<string, string[]>();

  constructor(units: readonly UnitTests[]) {
    for (const { unit, aliases, names } of units) {
      for (const alias of aliases) this.byAlias.set(alias, unit);
      for (const name of names) {
        if (!this.byName.has(name)) this.byName.set(name, []);
        this.byName.get(name)!.push(unit);
      }
    }
  }

  /** By `test_unit[…]`, then by its folder, then by its name, which several folders may define. */
  of(test: string): readonly string[] {
    const parameter = UNIT_RUNNER.exec(test)?.[1];
    const unit = parameter === undefined ? this.ofPath(test) : this.byAlias.get(parameter);
    if (unit !== undefined) return [unit];
    return parameter === undefined ? (this.byName.get(definedName(test)) ?? []) : [];
  }

  /** A path is relative to wherever the suite stood, which may be `tests/` itself. */
  private ofPath(test: string): string | undefined {
    const folders = test.split('::')[0]!.split('/').slice(0, -1);
    const belowTests = folders.filter((_, index) => folders[index - 1] === 'tests');
    return [...belowTests, ...folders.slice(0, 1)].map((name) => this.byAlias.get(name)).find(Boolean);
  }
}

/** The name as a test's source has it: no file, class, package, parameters or subtest. */
function definedName(test: string): string {
  if (test.includes('::')) return test.split('[')[0]!.split('::').at(-1)!;
  return /(?:^| > )((?:Test|Example|Fuzz)\w*)(?:\/|$)/.exec(test)?.[1] ?? test;
}
