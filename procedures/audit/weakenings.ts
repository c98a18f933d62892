import type { EventOf } from '../../traces/events.js';
import { assertionsIn } from './edits/assertions.js';
import { diffOf } from './edits/diffs.js';
import type { EditedFiles } from './edits/edited-files.js';

/** A test that passes before a commit and after it, with its name at each. */
interface PassingTest {
  id: string;
  name: string;
  later: string;
}

/** Which tests have fewer assertions at one commit than they once had. */
export class Weakenings {
  /** By id, the number that each had. */
  private readonly owed: Map<string, number>;

  constructor(parents: readonly Weakenings[]) {
    this.owed = new Map(parents.flatMap(({ owed }) => [...owed]));
  }

  record(tests: readonly PassingTest[], edits: EditedFiles): Pick<EventOf<'audited'>, 'weakened' | 'restored'> {
    if (edits.tests.older.size === 0) return {};
    const weakened: NonNullable<EventOf<'audited'>['weakened']> = [];
    const restored: string[] = [];
    // The cases of a parametrised test share its code, and the first stands for all.
    const seen = new Set<string>();
    for (const { id, name, later } of tests) {
      const [before, after] = edits.change(name, later) ?? [];
      if (!before || !after) continue;
      if (assertionsIn(after).length >= (this.owed.get(id) ?? Infinity) && this.owed.delete(id)) restored.push(id);
      if (seen.has(before.path + before.code)) continue;
      seen.add(before.path + before.code);
      const counts = edits.weakening(before, after);
      if (!counts) continue;
      this.owed.set(id, Math.max(counts.before, this.owed.get(id) ?? 0));
      weakened.push({ test: id, ...counts, diff: diffOf(after.path, before.code, after.code) });
    }
    return { ...(weakened.length > 0 && { weakened }), ...(restored.length > 0 && { restored }) };
  }
}
