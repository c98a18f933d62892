import { isObject, tryJson } from '../../../tasks/json.js';

/** LoopsBench's four outcomes of a test. */
export type Status = 'passed' | 'failed' | 'error' | 'skipped';

const WORDS: [Status, string[]][] = [
  ['passed', ['pass', 'passed', 'ok', 'success', 'succeeded', 'true', '通过']],
  ['failed', ['fail', 'failed', 'failure', 'false', '失败']],
  ['skipped', ['skip', 'skipped', 'ignored', 'pending']],
];
const STATUS_KEYS = ['status', 'result', 'outcome', 'state'];

/** A word that is not known is an error. */
export function statusOfWord(word: string): Status {
  return WORDS.find(([, words]) => words.includes(word.trim().toLowerCase()))?.[0] ?? 'error';
}

/** Reads `workspace-results-json`; `null` if it is no JSON object. An object at the top is always a group of tests. */
export function parseResultsJson(text: string): [name: string, status: Status][] | null {
  const results = tryJson(text);
  if (!isObject(results)) return null;
  return Object.entries(results).flatMap(([name, value]): [string, Status][] =>
    isObject(value)
      ? Object.entries(value).map(([test, result]) => [`${name}/${test}`, statusOf(result)])
      : [[name, statusOf(value)]],
  );
}

function statusOf(result: unknown): Status {
  if (typeof result === 'boolean' || typeof result === 'number') return result ? 'passed' : 'failed';
  if (typeof result === 'string') return statusOfWord(result);
  if (!isObject(result)) return 'error';
  const key = STATUS_KEYS.find((key) => key in result);
  if (key) return statusOf(result[key]);
  if (result.passed === true || result.ok === true) return 'passed';
  return result.failed === true || result.error === true ? 'failed' : 'error';
}
