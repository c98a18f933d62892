import { posix } from 'node:path';
import { sha256 } from '../../../store/blobs.js';
import { type Call, readCalls } from './cmake-lists.js';
import { testOptions } from './cmake-options.js';
import type { Ecosystem } from './ecosystem.js';
import { isInside, textOf } from './files.js';
import { inHome, quote } from './shell.js';

const ADDS_TESTS = /^(?:add_test|enable_testing|gtest_add_tests|\w+_discover_tests)$/;
const FETCHES = /^(?:fetchcontent_(?:declare|populate)|cpm(?:add|find|declare)package)$/;
const BUILDS_TESTS = /^(?:(?:build|all)[-_]?)?(?:unit[-_]?)?tests$|^check$/;
const JOBS = '--parallel "$(getconf _NPROCESSORS_ONLN)"';

const enablesTesting = ({ name, words }: Call): boolean =>
  name === 'enable_testing' || (name === 'include' && words[0] === 'CTest');

export const cmake: Ecosystem = {
  name: 'CMake',
  languages: ['C or C++'],
  marker: /^CMakeLists\.txt$/,
  testFiles: ['c', 'cc', 'cpp', 'cxx'].flatMap((ending) =>
    ['test_*', '*[Tt]est', '*[Tt]ests', '!*latest', '!*contest'].map((name) => `${name}.${ending}`),
  ),
  // CMakeLists.txt changes with every new source file, so `setup` itself names what it fetches.
  manifests: [],
  hasTests: async (files) =>
    (await readCalls(files)).some((call) => ADDS_TESTS.test(call.name) || enablesTesting(call)),

  async includes(files, inner) {
    if (!/^\s*project\s*\(/im.test(await textOf(files, `${inner}/CMakeLists.txt`))) return true;
    return (await readCalls(files)).some(
      ({ name, path, words: [added = ''] }) =>
        name === 'add_subdirectory' &&
        !isInside(path, inner) &&
        (posix.basename(added) === posix.basename(inner) || posix.basename(added).includes('${')),
    );
  },

  async recipe(files, folder) {
    const calls = await readCalls(files);
    const { definitions, leftOff } = testOptions(calls);
    // Tests often find their data from a folder named `build`.
    const out = files.paths.some((path) => /^build(?:\/|$)/i.test(path)) ? 'build-for-tests' : 'build';
    const fetched = fetchedContent(calls);
    const store = inHome('.cmake-content', folder);
    const options = [
      // CMake 4 refuses projects that ask for less than this.
      ...['CMAKE_POLICY_VERSION_MINIMUM=3.5', ...definitions].map((definition) => `-D${definition}`),
      ...(fetched ? [`-DFETCHCONTENT_BASE_DIR=${store}`, `-DCPM_SOURCE_CACHE=${store}/cpm`] : []),
    ].join(' ');
    const configure = `cmake -S . --no-warn-unused-cli -Wno-dev ${options}`;
    // CTest finds the tests of a folder only if testing is enabled in every folder above it.
    const isEnabled = calls.some((call) => call.path === 'CMakeLists.txt' && enablesTesting(call));
    const build = [
      ...(isEnabled ? [] : [`mkdir -p ${out}`, `echo 'enable_testing()' > ${out}/enable-testing.cmake`]),
      [
        `${configure} -B ${out}`,
        ...(isEnabled ? [] : [`-DCMAKE_PROJECT_INCLUDE="$PWD/${out}/enable-testing.cmake"`]),
        ...(fetched ? ['-DFETCHCONTENT_FULLY_DISCONNECTED=ON'] : []),
      ].join(' '),
      `cmake --build ${out} ${JOBS}`,
      ...testTargets(calls).map((target) => `{ cmake --build ${out} ${JOBS} --target ${quote(target)} || true; }`),
    ];
    return {
      setup: fetched && fetchCommand(configure, store, fetched),
      tools: ['cmake', 'ctest'],
      build: build.join(' && '),
      suites: [
        {
          package: '',
          command: `cd ${out} && ctest --output-on-failure --no-tests=error --output-junit "$PAWL_REPORT"`,
          reports: [],
        },
      ],
      leftOut: leftOff.map(
        (option) => `The tests behind the CMake option ${option} are not run: it is off by default.`,
      ),
    };
  },
};

/** A hash of what the project downloads, and of the variables that name it; `null` if it downloads nothing. */
function fetchedContent(calls: Call[]): string | null {
  const fetches = calls.filter(({ name }) => FETCHES.test(name));
  if (fetches.length === 0) return null;
  const text = fetches.flatMap(({ words }) => words).join(' ');
  const variables = calls.filter(({ name, words }) => name === 'set' && text.includes(`\${${words[0]}}`));
  return sha256([text, ...variables.flatMap(({ words }) => words)].join(' ')).slice(0, 12);
}

/** Configures and compiles nothing. A fault that shows after configuring, such as a missing source, is the build's. */
function fetchCommand(configure: string, store: string, hash: string): string {
  return [
    `: content ${hash}`,
    'out=$(mktemp -d)',
    `${configure} -B "$out" 2>&1 | tee "$out/log"`,
    `grep -q '^-- Configuring done' "$out/log" && rm -rf "$out" ${store}/*-build ${store}/*-subbuild`,
  ].join('; ');
}

/** For tests that the default target leaves out. Such a target may also run them, so its exit code says nothing. */
function testTargets(calls: Call[]): string[] {
  const excluded = calls.filter(({ words }) => words.includes('EXCLUDE_FROM_ALL'));
  const isForTests = ({ path, words }: Call): boolean => /(?<!g|google)test/i.test(`${path} ${words[0]}`);
  if (!excluded.some(isForTests)) return [];
  const targets = [
    ...calls.filter(({ name, words }) => name === 'add_custom_target' && BUILDS_TESTS.test(words[0] ?? '')),
    ...excluded.filter((call) => call.name === 'add_executable' && isForTests(call)),
  ];
  return [...new Set(targets.map(({ words }) => words[0] ?? ''))].filter((target) => !target.includes('$'));
}
