import { dump } from 'js-yaml';

const CANARY = '<!-- A MARK\nslop-code-bench-canary GUID 1 -->\n';
const CONFTEST = `import shlex, subprocess, pytest
def pytest_addoption(parser):
    parser.addoption("--entrypoint")
    parser.addoption("--checkpoint")
@pytest.fixture
def said(request):
    return subprocess.run(shlex.split(request.config.getoption("--entrypoint")), capture_output=True, text=True).stdout
`;
const FIRST = `import pytest
def test_greets(said): assert "hello" in said
@pytest.mark.error
def test_short(said, request):
    if request.config.getoption("--checkpoint") != "checkpoint_1": pytest.skip()
    assert said == "hello\\n"
`;
const SAID = ['hello', 'hello world', 'bye'];

/** A problem of three checkpoints. The second makes a test of the first skip itself, and the third drops all earlier tests. */
export function problemFiles(config = {}, files = {}) {
  const checkpoints = {
    checkpoint_1: { order: 1 },
    checkpoint_2: { order: 2 },
    checkpoint_3: { order: 3, include_prior_tests: false },
  };
  const ofStages = SAID.flatMap((said, at) => [
    [`checkpoint_${at + 1}.md`, `${CANARY}\`%%%ENTRYPOINT:entry_command%%%\` says ${said}.\n`],
    [`solutions/checkpoint_${at + 1}/say.py`, `print("${said}")\n`],
    [`tests/test_checkpoint_${at + 1}.py`, at === 0 ? FIRST : `def test_says(said): assert said == "${said}\\n"\n`],
  ]);
  const all = {
    'config.yaml': dump({ name: 'say', entry_file: 'say', timeout: 60, checkpoints, ...config }),
    'tests/conftest.py': CONFTEST,
    ...Object.fromEntries(ofStages),
    ...files,
  };
  return Object.fromEntries(Object.entries(all).filter(([, text]) => text !== undefined));
}
