import { posix } from 'node:path';
import { listed } from '../../wording.js';
import type { ProjectFiles } from '../recipe.js';
import type { Ecosystem } from './ecosystem.js';
import { below, foldersWith, isInside, ownPaths, textOf } from './files.js';
import { allOf, inFolder } from './shell.js';

/** A module cache is read-only by default, which would keep its copies from being removed. */
const DOWNLOAD = 'mod download -modcacherw';
/** Spares each commit compiling the standard library and the dependencies. Go's cache is by content, so never stale. */
const WARM_CACHE = 'test -modcacherw -exec true -count=1 ./...';
/** The tags that Go sets by itself. */
const PLATFORM_TAG =
  /^(?:go1\.\d+|goexperiment\.\w+|cgo|gc|unix|linux|darwin|windows|\w+bsd|solaris|aix|plan9|js|wasm|wasip1|amd64|arm(?:64)?|386|ignore)$/;

const isTest = (path: string): boolean => path.endsWith('_test.go');

export const go: Ecosystem = {
  name: 'Go',
  languages: ['Go'],
  marker: /^go\.(?:mod|work)$/,
  testFiles: ['*_test.go', 'testdata/'],
  manifests: ['go.mod', 'go.sum', 'go.work', 'go.work.sum'],
  hasTests: ({ paths }) => paths.some(isTest),
  includes: () => true,

  async recipe(files) {
    // `./...` stops at a nested module, so each has its own command.
    const modules = foldersWith(files, /^go\.mod$/);
    const ownerOf = (path: string): string | undefined => modules.findLast((folder) => isInside(path, folder));
    const owners = new Set(files.paths.filter(isTest).map(ownerOf));
    const tested = modules.filter((folder) => owners.has(folder));
    const workspace = await textOf(files, 'go.work');
    const used = new Set(workspace.match(/[^\s()"]+/g)?.map((word) => posix.join(word, '.').replace(/\/$/, '')));

    const plans = await Promise.all(
      (tested.length > 0 ? tested : [modules[0] ?? '']).map(async (folder) => {
        const own = below(files, folder);
        const fetches = /^\s*(?:require|toolchain)\b/m.test(`${await textOf(own, 'go.mod')}\n${workspace}`);
        // Go refuses to work in a module that go.work leaves out.
        const program = workspace && !used.has(folder || '.') ? 'GOWORK=off go' : 'go';
        const run = (words: string): string => inFolder(folder, `${program} ${words}`);
        return { folder, run, fetches: fetches && !own.paths.includes('vendor/modules.txt') };
      }),
    );
    return {
      setup: allOf(
        plans.flatMap(({ run, fetches }) => [fetches ? run(DOWNLOAD) : null, `{ ${run(WARM_CACHE)} || true; }`]),
      ),
      tools: ['go'],
      build: allOf(plans.map(({ run }) => run('build -o /dev/null ./...'))),
      suites: plans.map(({ folder, run }) => ({ package: folder, command: run('test ./...'), reports: [] })),
      leftOut: await taggedTests(files),
    };
  },
};

async function taggedTests(files: ProjectFiles): Promise<string[]> {
  const tagged: string[] = [];
  for (const path of ownPaths(files).filter(isTest)) {
    const condition = /^\/\/go:build (.*)/m.exec(await textOf(files, path))?.[1] ?? '';
    const needsTag = (choice: string): boolean =>
      (choice.match(/!?[\w.]+/g) ?? []).some((tag) => !tag.startsWith('!') && !PLATFORM_TAG.test(tag));
    if (condition.split('||').every(needsTag)) tagged.push(path);
  }
  return tagged.length > 0 ? [`The tests in ${listed(tagged)} are not run: they need a build tag.`] : [];
}
