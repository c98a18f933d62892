import { InputError } from '../../../dags/input-error.js';
import { readJsonOrLines } from '../../../tasks/json-file.js';
import { isObject } from '../../../tasks/json.js';
import { quote, suggest } from '../../../tasks/wording.js';

const EXAMPLE = 'lines such as {"metric": "1 Adds", "score": 2}';

export type Score = 0 | 1 | 2;

/** The label of each metric, in order; `null` where the file gives none. */
export async function readLabels(path: string, metrics: readonly string[]): Promise<(Score | null)[]> {
  const labels = new Map<string, Score | null>();
  for (const [index, entry] of entriesOf(await readJsonOrLines(path, EXAMPLE)).entries()) {
    const place = `${path}: label ${index + 1}`;
    if (!isObject(entry) || !['string', 'number'].includes(typeof entry.metric) || !('score' in entry))
      throw new InputError(`${place}: it needs a "metric" and a "score". Write ${EXAMPLE}.`);
    const typed = String(entry.metric).trim();
    const written = metrics.includes(typed) ? typed : (metrics.find((metric) => looksAlike(metric, typed)) ?? typed);
    if (!metrics.includes(written)) {
      const advice = suggest(written, metrics, 'Use the "metric" of a criterion, or remove the label.');
      throw new InputError(`${place}: no criterion is named ${quote(written)}. ${advice}`);
    }
    // Criteria that shared a name were numbered, and their labels come in the same order.
    let metric = written;
    for (let copy = 2; labels.has(metric) && metrics.includes(`${written} (${copy})`); copy++)
      metric = `${written} (${copy})`;
    const score = scoreOf(entry.score, `${place} (${quote(written)})`);
    if (labels.has(metric) && labels.get(metric) !== score)
      throw new InputError(`${place}: ${quote(written)} already has another score. Keep one of the two.`);
    labels.set(metric, score);
  }
  if ([...labels.values()].every((score) => score === null))
    throw new InputError(`${path}: it holds no scores. Write ${EXAMPLE}.`);
  return metrics.map((metric) => labels.get(metric) ?? null);
}

/** An accent can be stored in two ways, and pasted text brings no-break spaces. */
function looksAlike(one: string, other: string): boolean {
  return one.normalize('NFKC') === other.normalize('NFKC');
}

function entriesOf(json: unknown): unknown[] {
  if (!isObject(json)) return [json].flat();
  if (Array.isArray(json.criteria)) return json.criteria;
  if ('metric' in json) return [json];
  return Object.entries(json).map(([metric, score]) => (isObject(score) ? { ...score, metric } : { metric, score }));
}

function scoreOf(written: unknown, place: string): Score | null {
  if (written === null) return null;
  const score = typeof written === 'string' && written.trim() !== '' ? Number(written) : written;
  if (score === 0 || score === 1 || score === 2) return score;
  throw new InputError(`${place}: the score is ${JSON.stringify(written).slice(0, 40)}. Write 0, 1 or 2.`);
}
