const HASH = '0'.repeat(64);

interface Options {
  /** Each unit's prerequisites. */
  needs?: Record<string, string[]>;
  /** The units whose one test passes, at each checkpoint after the first. */
  passing?: string[][];
  /** What the first event says beside the usual. */
  header?: object;
  task?: string;
  format?: string;
  attempt?: number;
  /** Events of the one round. */
  during?: object[];
  /** Events after the round. */
  after?: object[];
  hasEnded?: boolean;
  startedAt?: number;
}

/** The files of a trial of one round, for tests that only read a run. It has no snapshots. */
export function writtenTrial(folder: string, options: Options = {}): Record<string, string> {
  const { needs = { a: [] }, passing = [Object.keys(needs)], task = 'task', format = 'pawl', attempt = 1 } = options;
  const { header, during = [], after = [], hasEnded = true, startedAt = Date.now() } = options;
  const units = Object.entries(needs).map(([id, own]) => ({
    id,
    requirement: `Make ${id}.`,
    needs: own,
    tested: true,
  }));
  const limits = { rounds: 1, agentTimeMs: 60_000, roundTimeMs: null, pollMs: 0, recheck: 0 };
  const setup = { agent: 'command', custom: { command: 'agent' }, model: null, sandbox: 'local', mounts: [], env: [] };
  const events: object[] = [
    {
      type: 'started',
      format: 1,
      task: { id: task, format, instruction: '', category: null, tags: [], units, stored: HASH, digest: HASH },
      attempt,
      settings: { loop: 'ralph', ...limits, ...setup },
      unclaimed: units.length,
      ...header,
    },
    { type: 'prepared', workspace: HASH, home: HASH },
  ];
  const released = new Set<string>();
  const everPassed = new Set<string>();
  for (const [checkpoint, passed] of [[], ...passing].entries()) {
    for (const id of passed) everPassed.add(id);
    for (const { id, needs } of units) if (needs.every((need) => everPassed.has(need))) released.add(id);
    const tree = checkpoint.toString(16).padStart(64, '0');
    if (checkpoint === 1) events.push({ type: 'round-started', round: 1 }, ...during);
    events.push({ type: 'snapshot', trigger: checkpoint === 0 ? 'start' : 'timed', tree, content: tree });
    events.push({
      type: 'checkpoint',
      checkpoint,
      parent: checkpoint === 0 ? null : checkpoint - 1,
      snapshot: events.length - 1,
      units: [...released].map((unit) => ({
        unit,
        [passed.includes(unit) ? 'passed' : 'failed']: ['one'],
        fault: null,
      })),
      protectedChanges: [],
    });
  }
  if (hasEnded)
    events.push(
      { type: 'agent-exited', exitCode: 0, log: `trials/${task}/${attempt}/rounds/1/agent.log` },
      { type: 'round-ended' },
      ...after,
      { type: 'ended', stop: 'rounds' },
    );
  const lines = events.map((event, seq) => JSON.stringify({ seq, at: new Date(startedAt + seq * 1000), ...event }));
  return { [`${folder}/trials/${task}/${attempt}/trace.jsonl`]: `${lines.join('\n')}\n` };
}
