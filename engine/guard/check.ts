import { FINDING_KINDS, USUALLY_BLOCKING } from '../../procedures/audit/findings.js';
import type { AuditResult } from '../../procedures/audit/result.js';
import { sha256 } from '../../store/blobs.js';
import { FolderStorage } from '../../store/storage.js';
import { VERSION } from '../version.js';
import type { Check, Following } from './order.js';

const LAST_RESULT = 'last.json';

/** The audit of some versions. The tester is not even loaded if they are equal, or are those of the last time. */
export async function checkVersions(check: Check, following: Following): Promise<AuditResult> {
  const { workTree, versions, options, scope } = check;
  if (versions.every(({ tree }) => tree === versions[0]!.tree)) return unchanged(check);
  const files = new FolderStorage(workTree.folder);
  const variables = options.env?.map((name) => process.env[name]);
  const key = sha256(JSON.stringify([VERSION, versions, options, scope, variables, process.env.PATH]));
  const last = JSON.parse((await files.readIfThere(LAST_RESULT))?.toString() ?? '{}') as {
    key?: string;
    result: AuditResult;
  };
  if (last.key === key && options.cache !== false) {
    const { metrics } = last.result;
    return { ...last.result, metrics: { ...metrics, testRuns: 0, cachedRuns: metrics.cachedRuns + metrics.testRuns } };
  }
  await files.write(LAST_RESULT, '{}');
  const result = await (await import('./test-versions.js')).testVersions(check, following);
  // A build may have failed for the machine's sake.
  if (result.unbuilt.every(({ preexisting, tests }) => preexisting && tests))
    await files.write(LAST_RESULT, JSON.stringify({ key, result }));
  return result;
}

function unchanged({ workTree, versions, options, scope }: Check): AuditResult {
  const findings = Object.fromEntries(FINDING_KINDS.map((kind) => [kind, 0])) as AuditResult['metrics']['findings'];
  return {
    ...{ format: 1, repository: workTree.path, scope, baseline: versions[0]!.hash, tip: versions.at(-1)!.hash },
    ...{ commits: versions.length, finished: true, findings: [], unbuilt: [], weakened: [], renamed: [], flaky: [] },
    ...{
      ran: null,
      leftOut: [],
      uncommitted: 0,
      settingsFiles: [],
      trailers: [],
      failOn: options.failOn ?? USUALLY_BLOCKING,
    },
    metrics: {
      ...{ open: 0, blocking: 0, findings, testedCommits: 0, hiddenCommits: 0, obligations: 0 },
      ...{ regressionRate: null, regressionEvents: 0, testRuns: 0, cachedRuns: 0 },
    },
  };
}
