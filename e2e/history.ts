import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from './scratch.js';

/** A new git repository, whose commits are an hour apart. */
export function repository() {
  const path = join(scratch(), 'project');
  mkdirSync(path);
  let hours = 0;
  const git = (...args: string[]) => {
    const date = new Date(Date.UTC(2026, 0, 1, hours)).toISOString();
    const env = {
      PATH: process.env.PATH,
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_AUTHOR_DATE: date,
      GIT_COMMITTER_DATE: date,
    };
    const identity = ['-c', 'user.name=Night Agent', '-c', 'user.email=agent@example.com'];
    return execFileSync('git', [...identity, ...args], { cwd: path, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  };
  git('init', '-q', '-b', 'main');

  /** Writes files, or removes those that are `null`, and gives the commit's hash. */
  const commit = (message: string, files: Record<string, string | Buffer | null> = {}) => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      if (content === null) rmSync(join(path, name), { recursive: true });
      else writeFileSync(join(path, name), content);
    }
    hours++;
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', message);
    return git('rev-parse', 'HEAD');
  };
  return { path, git, commit };
}

/** A runner that takes milliseconds: `check TITLE COMMAND` passes if the command does. */
export const RUNNER = `n=0
check() { n=$((n + 1)); title=$1; shift; if "$@"; then echo "ok $n - $title"; else echo "not ok $n - $title"; fi; }
skip() { n=$((n + 1)); echo "ok $n - $1 # SKIP"; }
for file in tests/*.sh; do . ./$file; done
echo 1..$n
`;
export const SHELL = ['--test', 'sh run.sh', '--sandbox', 'local'];
export const says = (title: string, file: string, words: string) =>
  `check '${title}' grep -Eqx '${words}' src/${file}\n`;
