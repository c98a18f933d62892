import { posix } from 'node:path';
import { withEarlierRustTests } from '../../../checks/protection/rust-tests.js';
import type { Blobs } from '../../../store/blobs.js';
import { globTest } from '../../../store/globs.js';
import { leavesOf, type Tree } from '../../../store/tree.js';
import { MANIFESTS } from '../../../tasks/history/projects/index.js';
import { languageOf } from '../../../tasks/source/parse.js';

const DATA_FOLDER =
  /(^|\/)[_.]*([\w-]*[-_])?(fixtures?|goldens?|test[-_]?(data|cases|files)|snapshots|expected|cassettes)_*\//i;
const DATA_FILE = /\.(golden|snap|ambr|expected|approved|verified)(\.\w+)?$/;
/** A test may read these too, but they are the product or its settings. */
const isNeverData = globTest([
  ...MANIFESTS,
  '.*',
  '*config*.json',
  '/*.md',
  '/*.rst',
  '/doc*/',
  'src/',
  'lib/',
  'app/',
  'bin/',
]);
/** Any other file may be code in a language that Pawl does not know. */
const DATA_TYPE =
  /\.(txt|text|in|out(put)?|stdout|stderr|exp|ref|log|dat|bin|json[l5c]?|ndjson|ya?ml|toml|ini|[ct]sv|xml|html?|md|diff|patch|svg|png|pdf|gz|zip)$/i;
/** Code here is not under test, and often writes the golden files. */
const TOOLING =
  /(^|\/)(\.|(scripts?|tools?|bench\w*|examples?|docs?|test[-_]?(utils?|helpers?))\/|[^/]*\.config\.\w+$)/;

/** The words that a file spells like a path, or a part of one. */
interface Mentions {
  inTests: ReadonlySet<string>;
  inCode: ReadonlySet<string>;
}

/** Tells golden files and fixtures, wherever they are, from the data that is part of the product. */
export class TestData {
  private readonly mentions = new Map<string, Mentions>();

  constructor(
    private readonly blobs: Blobs,
    private readonly isTestFile: (path: string) => boolean,
  ) {}

  static hasDataType(path: string): boolean {
    return DATA_TYPE.test(path) || TestData.named([path]).length > 0;
  }

  /** Of these paths, those whose name says that they are test data. */
  static named(paths: readonly string[]): string[] {
    return paths.filter((path) => !languageOf(path) && (DATA_FILE.test(path) || DATA_FOLDER.test(path)));
  }

  /** Of these paths, those that a tree's tests name, or whose folder they name, while its code does not. */
  async readByTests(paths: readonly string[], tree: Tree): Promise<string[]> {
    const candidates = paths.filter(
      (path) => DATA_FOLDER.test(path) || (DATA_TYPE.test(path) && !isNeverData(path, false)),
    );
    if (candidates.length === 0) return [];
    const files: Mentions[] = [];
    const code: string[] = [];
    for (const [path, node] of leavesOf(tree)) {
      const isTest = this.isTestFile(path);
      if (node.kind !== 'file' || !(languageOf(path) || /\.(kts?|scala)$|CMakeLists\.txt$/.test(path))) continue;
      if (!isTest && (TOOLING.test(path) || DATA_FOLDER.test(path))) {
        if (!TOOLING.test(path) && !/fixture|test/i.test(path)) code.push(path);
        continue;
      }
      if (!isTest) code.push(path);
      files.push(await this.mentionsIn(path, node.blob, isTest));
    }
    const isNamed = (word: string, where: keyof Mentions): boolean => files.some((file) => file[where].has(word));
    return candidates.filter((path) => {
      // `require` finds a JSON file without its extension.
      if (code.includes(path) || (path.endsWith('.json') && isNamed(posix.basename(path, '.json'), 'inCode')))
        return false;
      for (let place = path; place !== '.'; place = posix.dirname(place)) {
        const word = posix.basename(place);
        if (isNamed(word, 'inCode') || code.some((file) => file.startsWith(`${place}/`))) return false;
        if (isNamed(word, 'inTests')) return true;
      }
      return false;
    });
  }

  private async mentionsIn(path: string, blob: string, isTest: boolean): Promise<Mentions> {
    const key = `${isTest} ${blob}`;
    const known = this.mentions.get(key);
    if (known) return known;
    const text = (await this.blobs.get(blob)).toString();
    const isRust = path.endsWith('.rs');
    const found = {
      inTests: pathWords(isTest || isRust ? text : ''),
      inCode: pathWords(isTest ? '' : isRust ? withEarlierRustTests(text, '') : text),
    };
    this.mentions.set(key, found);
    return found;
  }
}

function pathWords(text: string): Set<string> {
  const words = new Set<string>();
  for (const { 0: word, index } of text.matchAll(/[\w.@+-]+/g)) {
    const around = text.charAt(index - 1) + text.charAt(index + word.length);
    if (/\/|['"`]{2}/.test(around) || (/^ [ \n]$/.test(around) && /\w\.\w+$/.test(word))) words.add(word);
  }
  return words;
}
