import { AgentView } from './agent-view.js';
import { GoldAdditions } from './gold.js';
import type { Offer } from './source-file.js';
import { PYTHON_SPECIAL, STANDARD_GLOBALS, STANDARD_MEMBERS, STANDARD_TEXTS } from './standard-names.js';
import { stemOf } from './syntax.js';
import type { TestFile, Use } from './test-file.js';
import { overlapOf, spelledRuns, wordsOf } from './texts.js';
import { testFilesByUnit, type TestedUnit } from './unit-uses.js';

/** Of a longer text, only the part that a test needs is given away. */
const MAX_TEXT_LENGTH = 300;
/** A longer string in a test is data. */
const MAX_TEST_TEXT_LENGTH = 20_000;

/** A task as text. Files are by their paths in the workspace. */
export interface TaskTexts {
  instruction: string;
  base: ReadonlyMap<string, string>;
  hidden: ReadonlyMap<string, string>;
  /** The workspace with all of gold in it. Files that gold leaves alone may be left out. */
  solution: ReadonlyMap<string, string>;
  units: readonly (TestedUnit & { requirement: string | null; patch: string })[];
}

/** A name or an exact text that a unit's tests need, that only gold introduces, and that the agent cannot see. */
export interface Gap {
  unit: string;
  kind: 'name' | 'text';
  value: string;
  /** Where gold has it. */
  offer: Offer;
  /** How the tests use it, and in which file. */
  use: Use;
  testFile: string;
}

type Found = Pick<Gap, 'kind' | 'value' | 'offer'>;

export async function findGaps(task: TaskTexts): Promise<Gap[]> {
  const gold = await GoldAdditions.between(
    task.base,
    [...task.solution].filter(([path]) => !task.hidden.has(path)).sort(byPath),
  );
  const testsByUnit = [...(await testFilesByUnit(task))];
  const finder = new GapFinder(task, gold, [...new Set(testsByUnit.flatMap(([, { all }]) => all))]);

  return testsByUnit.flatMap(([unit, tests]) => {
    const gaps = new Map<string, Gap>();
    for (const [file, uses] of tests.uses) {
      if (task.base.get(file.path) === file.text) continue;
      for (const use of uses) {
        for (const found of finder.gapsAt(use, file, unit.requirement ?? '')) {
          const key = `${found.value}\0${found.offer.kind === 'parameter' ? found.offer.signature : ''}`;
          if (!gaps.has(key)) gaps.set(key, { ...found, unit: unit.id, use, testFile: file.path });
        }
      }
    }
    return [...gaps.values()];
  });
}

class GapFinder {
  private readonly view: AgentView;
  /** The words that an import of the project's own code may have. */
  private readonly projectWords: Set<string>;
  private readonly helperStems: Set<string>;
  private readonly textGaps = new Map<Use, Found[]>();

  constructor(
    { instruction, units, base, hidden, solution }: TaskTexts,
    private readonly gold: GoldAdditions,
    private readonly files: readonly TestFile[],
  ) {
    this.view = new AgentView([instruction, ...units.map(({ requirement }) => requirement ?? '')], base);
    const paths = [...base.keys(), ...solution.keys()].filter((path) => !hidden.has(path));
    const manifests = [...base].filter(([path]) => /(^|\/)(package\.json|go\.mod)$/.test(path));
    const packages = manifests.map(
      ([, text]) => /(?:"name": *"|^module )(?:[^"\s]*\/)?([^"\s]+)/m.exec(text)?.[1] ?? '',
    );
    this.projectWords = new Set([...packages, ...paths.flatMap((path) => path.replace(/\.\w+$/, '').split('/'))]);
    this.helperStems = new Set(files.map(({ path }) => stemOf(path)).filter((stem) => !this.projectWords.has(stem)));
  }

  gapsAt(use: Use, file: TestFile, requirement: string): Found[] {
    if (use.kind === 'keyword') return this.keywordGaps(use, file, requirement);
    if (use.kind === 'member') return this.nameGaps(this.offersFor(use, file), requirement);
    if (use.kind !== 'text' && use.kind !== 'error') return this.nameGaps(this.offersFor(use, file));
    const gaps = this.textGaps.get(use) ?? [...this.nameGaps(this.offersFor(use, file)), ...this.gapsInText(use)];
    this.textGaps.set(use, gaps);
    return gaps;
  }

  /** A `requirement` is given where the test uses the name as a member. */
  private nameGaps(offers: Offer[], requirement?: string): Found[] {
    const offer = offers.find(({ signature }) => signature) ?? offers[0];
    if (!offer) return [];
    const isMember = offer.kind === 'member' && requirement !== undefined;
    const isShown = isMember ? this.view.showsMember(offer.value, requirement) : this.view.showsName(offer.value);
    return isShown ? [] : [{ kind: 'name', value: offer.value, offer }];
  }

  /** What in gold a use may mean. */
  private offersFor({ kind, value, of }: Use, file: TestFile): Offer[] {
    const { gold } = this;
    if (kind === 'module') return this.isProject(value) ? gold.named(stemOf(value), 'file') : [];
    if (kind === 'import') return this.isProject(of) ? gold.named(value, 'definition', 'member', 'file') : [];
    if (kind === 'name') {
      const offers = STANDARD_GLOBALS.has(value) || file.imports.has(value) ? [] : gold.named(value, 'definition');
      const isOwn = (other: TestFile): boolean =>
        (other === file || other.titles.size === 0 || other.path.endsWith('.go')) && other.ownNames.has(value);
      return offers.length > 0 && this.files.some(isOwn) ? [] : offers;
    }
    if (kind === 'member') {
      if (this.isForeign(of, file)) return [];
      if (file.imports.has(of) && !PYTHON_SPECIAL.test(value)) return gold.named(value, 'definition', 'member', 'file');
      if (STANDARD_MEMBERS.has(value) || PYTHON_SPECIAL.test(value) || file.ownMembers.has(value)) return [];
      return gold.named(value, 'member', 'definition');
    }
    if (kind === 'key') return STANDARD_MEMBERS.has(value) ? [] : gold.named(value, 'member', 'property', 'text');
    // A mock or `getattr` names its target in a string.
    const target = /^(?:\w+\.)*(\w+)$/.exec(value)?.[1] ?? '';
    if (PYTHON_SPECIAL.test(target)) return [];
    return target !== value || /_|[a-z][A-Z]/.test(target) ? gold.named(target, 'definition', 'member') : [];
  }

  private keywordGaps({ value, of }: Use, file: TestFile, requirement: string): Found[] {
    if (this.isForeign(of, file)) return [];
    const callee = /\w+$/.exec(of)?.[0] ?? '';
    const offers = this.gold.named(value, 'parameter', 'member', 'text');
    const offer = offers.find(
      ({ within }) =>
        within.at(-1) === callee || (within.at(-2) === callee && /^__(init|new)__$/.test(within.at(-1) ?? '')),
    );
    // The callee may pass it on, or be an alias.
    if (!offer) return this.nameGaps(file.ownNames.has(value) && file.ownNames.has(callee) ? [] : offers);
    const isShown = this.view.showsKeyword(value, callee, this.gold.sourceInBase(offer.path, callee), requirement);
    return isShown ? [] : [{ kind: 'name', value, offer }];
  }

  private gapsInText({ kind, value }: Use): Found[] {
    const runs = value.length > MAX_TEST_TEXT_LENGTH ? [] : spelledRuns(value);
    return runs.flatMap((run) => {
      const matches = [...this.gold.phrasesWith(run)].flatMap(({ offer, words, isWhole }) => {
        const shared = overlapOf(run, words);
        const isError = kind === 'error' && offer.kind === 'error';
        const [isAllOfTest, isAllOfGold] = [shared.length === run.length, shared.length === words.length];
        const isMatch =
          shared.length >= 3 ||
          (isError && (isAllOfTest || isAllOfGold || shared.length === 2)) ||
          (isAllOfGold && (shared.length === 2 || (isWhole && isAllOfTest) || isLabelled(offer.value, value))) ||
          (isAllOfTest && (kind === 'error' || offer.kind === 'error') && shared.length === 2);
        return isMatch && shared.some(isTelling) ? [{ offer, shared, isError }] : [];
      });
      return matches.flatMap(({ offer, shared, isError }): Found[] => {
        // A longer match explains the words of a shorter one.
        const phrase = shared.join(' ');
        if (matches.some((other) => other.shared.length > shared.length && other.shared.join(' ').includes(phrase)))
          return [];
        const source = this.gold.sourceInBase(offer.path, offer.within.at(-1));
        if (isError ? this.view.showsError(shared, source) : this.view.showsText(shared)) return [];
        return [{ kind: 'text', value: offer.value.length > MAX_TEXT_LENGTH ? phrase : offer.value, offer }];
      });
    });
  }

  private isProject(module: string): boolean {
    const parts = module.split(/[./]/).filter(Boolean);
    if (this.helperStems.has(module.includes('/') ? stemOf(module) : (parts.at(-1) ?? ''))) return false;
    return /^([.~#]|@\/)/.test(module) || parts.some((part) => this.projectWords.has(part));
  }

  /** Whether a chain of names starts at the language, the runner or another library. */
  private isForeign(chain: string, file: TestFile): boolean {
    const root = /^[\w$]*/.exec(chain)?.[0] ?? '';
    const module = file.imports.get(root);
    if (module === undefined) return STANDARD_GLOBALS.has(root) && (!file.ownNames.has(root) || root === 't');
    return !module.startsWith('.') && !this.isProject(module);
  }
}

/** Whether a test's text has the one word of a template such as `<Point {x}>` with its punctuation. */
function isLabelled(template: string, text: string): boolean {
  const parts = template.split(/\{[^{}]*\}|%[a-z]/);
  return parts.length > 1 && parts.every((part) => text.includes(part)) && wordsOf(parts.join(' ')).length > 0;
}

function isTelling(word: string): boolean {
  return /\p{L}{3}|\p{sc=Han}/u.test(word) && !STANDARD_TEXTS.has(word) && !PYTHON_SPECIAL.test(word);
}

function byPath([a]: [string, string], [b]: [string, string]): number {
  return a < b ? -1 : 1;
}
