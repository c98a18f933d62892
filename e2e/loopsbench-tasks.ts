// Small tasks in each variant of LoopsBench's layout. In all of them a part of the work is done when the file
// `<part>.done` is in the workspace, and `parser` needs `lexer`.
import { dump } from 'js-yaml';
import { BUSYBOX, TOOLBOX } from './docker.js';
import { scratch } from './scratch.js';

const PARTS = ['lexer', 'parser'];

const patchOf = (part: string) => `--- /dev/null\n+++ b/${part}.done\n@@ -0,0 +1 @@\n+done\n`;

export function composeFile({ tester = {}, ...others } = {}) {
  const shared = { image: '${LOOPSBENCH_TASK_DOCKER_CLIENT_IMAGE_NAME}', command: ['sh', '-c', 'sleep infinity'] };
  const client = {
    ...shared,
    build: { dockerfile: 'Dockerfile' },
    volumes: ['${LOOPSBENCH_TASK_LOGS_PATH}:${LOOPSBENCH_CONTAINER_LOGS_PATH}'],
  };
  return dump({ services: { client, tester: { ...shared, ...tester }, ...others } });
}

/** A run-tests.sh that prints as `pytest -v` does. In `body`, `check ID COMMAND…` is one test. */
export const suiteScript = (body: string) => `passed=0 failed=0
check() {
  id=$1; shift
  if "$@" >/dev/null 2>&1; then echo "$id PASSED"; passed=$((passed + 1)); else echo "$id FAILED"; failed=$((failed + 1)); fi
}
echo '=== test session starts ==='
${body}
echo "=== $failed failed, $passed passed in 0.01s ==="
[ $failed = 0 ]
`;

/** Units named as their slugs, each with a folder of tests. The suite names one test by path, and one by name alone. */
export function foldersTask(files = {}) {
  const ofParts = PARTS.flatMap((part) => [
    [`requirements/${part}.yaml`, dump({ id: part, title: `The ${part}`, requirement: `Make ${part}.done.` })],
    [`gold_patches/${part}.diff`, patchOf(part)],
    [`tests/${part}/test_outputs.py`, `def test_${part}():\n    assert exists("${part}.done")\n`],
  ]);
  return {
    'task.yaml': dump({ instruction: 'Make the files.', max_agent_timeout_sec: 600, max_test_timeout_sec: 120.5 }),
    Dockerfile: `FROM ${TOOLBOX}\nWORKDIR /workspace\nCOPY base/ ./\nCOPY requirements/ requirements/\nRUN touch built\n`,
    'docker-compose.yaml': composeFile(),
    'base/README': 'A task.\n',
    'unit_dag.json': JSON.stringify({
      nodes: PARTS.map((id) => ({ id, has_tests: true })),
      edges: [{ from: 'lexer', to: 'parser' }],
    }),
    'solution.sh': 'set -e\ntest -f /task/task.yaml\ngit apply /workspace/gold_patches/*.diff\nexit 1\n',
    'run-tests.sh': suiteScript(`[ "$PWD $REPO_DIR $UNIT_TEST_DIR" = '/workspace /workspace /tests' ] || exit 2
[ -f "$TEST_DIR/lexer/test_outputs.py" -a -f "$SEGPIPE_BASE_ROOT/README" -a -f built -a ! -e gold_patches ] || exit 3
git rev-parse -q --verify HEAD >/dev/null || exit 4
check ../tests/lexer/test_outputs.py::test_lexer test -e lexer.done
check ../tests/test_outputs.py::test_parser test -e parser.done`),
    ...Object.fromEntries(ofParts),
    ...files,
  };
}

/** Units 101 and 103 have the slugs `lexer` and `parser`. Between them lies 102, with no tests and no requirement. */
export function pullRequestsTask(files = {}) {
  const shared = Object.entries(foldersTask()).filter(([path]) => !/^(tests|gold_patches)\//.test(path));
  return {
    ...Object.fromEntries(shared),
    'unit_dag.json': JSON.stringify({
      nodes: [101, 102, 103].map((id) => ({ id, has_tests: id !== 102 })),
      edges: [101, 102].map((from) => ({ from, to: from + 1 })),
    }),
    'slug_diff_map.json': '{"lexer.yaml": "gold_patches/pr_101.diff", "parser.yaml": "gold_patches/103.diff"}',
    'gold_patches/pr_101.diff': patchOf('lexer'),
    'gold_patches/103.diff': patchOf('parser'),
    'tests/101/check.sh': 'test -e lexer.done\n',
    'tests/103/check.sh': 'test -e parser.done\n',
    'run-tests.sh': suiteScript(
      'for unit in $(ls "$TEST_DIR"); do check "test_unit_runner.py::test_unit[$unit]" sh "$TEST_DIR/$unit/check.sh"; done',
    ),
    ...files,
  };
}

/** The parser's test needs a web server, a variable and a bind. The results are in a file, with one of no unit. */
export function serviceTask(files = {}) {
  const web = {
    image: BUSYBOX,
    command: `sh -c 'mkdir /www && echo "$$GREETING" > /www/index.html && exec httpd -f -p 8000 -h /www'`,
    environment: { GREETING: 'hello' },
    ports: ['8000:8000'],
    healthcheck: { test: ['CMD', 'wget', '-qO-', 'http://127.0.0.1:8000'] },
  };
  const tester = { environment: ['URL=http://web:8000'], volumes: ['./expected:/expected:ro'] };
  const sources = [{ format: 'workspace-results-json', path: 'results.json', required: true }];
  return foldersTask({
    'task.yaml': dump({ instruction: 'Make the files.', result_sources: sources }),
    'docker-compose.yaml': composeFile({ tester, web }),
    'expected/page': 'hello\n',
    'run-tests.sh': `holds() { if eval "$1"; then echo true; else echo false; fi; }
cat > results.json <<END
{
  "lexer": {"works": $(holds 'test -e lexer.done')},
  "parser": {"works": $(holds 'test -e parser.done && wget -qO- "$URL" | cmp -s - /expected/page')},
  "readme": $(holds 'test -e README')
}
END
`,
    ...files,
  });
}

/** A folder of tasks. `tasks` gives the files of each. */
export function makeDataSet(tasks = { folders: foldersTask(), pulls: pullRequestsTask(), service: serviceTask() }) {
  const files = Object.entries(tasks).flatMap(([name, files]) =>
    Object.entries(files).flatMap(([path, content]) => (content === undefined ? [] : [[`${name}/${path}`, content]])),
  );
  return scratch(Object.fromEntries(files));
}
