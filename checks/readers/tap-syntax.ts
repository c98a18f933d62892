import type { Verdict } from '../../dags/verdicts.js';

/** One `ok` or `not ok` line. */
export interface TapPoint {
  number: number | null;
  name: string;
  verdict: Verdict;
  /** The `# heading` above it. */
  heading: string;
  /** Most runners put a dash before the name, and tape does not. */
  dashed: boolean;
  /** It was found in the middle of a line, so it may be mere prose. */
  glued: boolean;
  /** The few keys of its YAML block that bear on a verdict or a name. */
  details: Record<string, string>;
  subtests: Block | null;
}

/** A whole stream, or the subtests of one point. */
export interface Block {
  points: TapPoint[];
  /** The `identity` of each point. */
  seen: Set<string>;
  plan: number | null;
  planLeads: boolean;
  /** It began with `TAP version`, or its parent was introduced. */
  declared: boolean;
  /** `# Subtest:` lines introduce its points, so its other comments are only logs. */
  introduces: boolean;
}

export function newBlock(declared: boolean): Block {
  return { points: [], seen: new Set(), plan: null, planLeads: false, declared, introduces: false };
}

export function newPoint(name: string, verdict: Verdict): TapPoint {
  return { number: null, name, verdict, heading: '', dashed: true, glued: false, details: {}, subtests: null };
}

export function identity(point: TapPoint): string {
  return `${point.number} ${point.name}`;
}

export function unescape(name: string): string {
  return name.replace(/\\([\\#])/g, '$1');
}

/** Go's `ok  \tpackage` is kept out by the tab. */
const POINT = /^(not )?ok(?! *\t)(?: +(\d{1,9}))?(?: +(-))?(?: |$)/;
const DIRECTIVE = /(?:^| )# ?(?:(todo)\b|(skip|skipped)\b|time=\d)/i;

export function parsePoint(text: string): TapPoint | null {
  const match = POINT.exec(text);
  if (!match) return null;
  const [start, failed, number, dash] = match;
  const description = text.slice(start.length);
  const directive = DIRECTIVE.exec(description);
  const skipped = directive?.[1] !== undefined || (directive?.[2] !== undefined && !failed);
  const name = unescape(description.slice(0, directive?.index).trim());
  return {
    ...newPoint(name, skipped ? 'skipped' : failed ? 'failed' : 'passed'),
    number: number === undefined ? null : Number(number),
    dashed: dash !== undefined,
  };
}

/** Finds a result that follows other text on its line: a failure of any number, or else the pass that is due. */
export function parseGluedPoint(line: string, due: number): TapPoint | null {
  const failure = line.lastIndexOf('not ok ');
  const start = failure > 0 ? failure : line.lastIndexOf(`ok ${due}`);
  const point = start > 0 ? parsePoint(line.slice(start)) : null;
  return point && { ...point, glued: true };
}

export function parseTapPlan(text: string): number | null {
  const match = /^1\.\.(\d{1,9})(?:$| +#)/.exec(text);
  return match && Number(match[1]);
}

const TOTAL = /^(?:ok|(?:tests|suites|pass|fail|skip|skipped|todo|cancelled|duration_ms) [\d.]+)$/;
const LOG_LEVEL = /^(?:\[(?:trace|debug|info|warn|warning|error)\]|(?:trace|debug|info|warn|warning):)/i;

/** tape prints a heading as `# ` and words with single spaces between them. Any other comment is a log. */
export function parseHeading(line: string): string | null {
  const text = line.slice(2);
  const isHeading = line.startsWith('# ') && !/^\s|\s\s|\t/.test(text) && !TOTAL.test(text) && !LOG_LEVEL.test(text);
  return isHeading ? text : null;
}
