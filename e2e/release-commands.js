/** What is asked of a release's folders. Each command's JSON is kept beside them, as `answers/<name>.json`. */
export const COMMANDS = {
  score: ['score', 'run'],
  status: ['status', 'run'],
  resume: ['resume', 'run'],
  compare: ['compare', 'run'],
  checkout: ['checkout', 'run', 'pair', '1', 'files'],
  export: ['export', 'run', '--out', 'chats.jsonl'],
  'audit-score': ['score', 'audit'],
  'audit-resume': ['resume', 'audit'],
};

/** Stands for the folder that they were made in, or are read in. */
export const HERE = '/release';
