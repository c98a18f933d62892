import type { Runner } from './runner.js';

const PLUGIN = String.raw`
import os
import sys
import tempfile

import pytest


def pytest_load_initial_conftests(early_config, args):
    # A pytest that a test starts may have another PYTHONPATH, on which it would not find this plugin.
    if os.environ.get("PYTEST_PLUGINS") == __name__:
        del os.environ["PYTEST_PLUGINS"]
    # These flags come from Pawl's PYTEST_ADDOPTS, and only the terminal plugin knows them.
    if early_config.pluginmanager.is_blocked("terminal"):
        args[:] = [arg for arg in args if arg not in ("-v", "-rfEpxX")]


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    folder = os.environ.get("PAWL_RUNNERS")
    if folder and os.access(folder + "/reports", os.W_OK) and not session.config.option.collectonly:
        session.config.pluginmanager.register(Report(session.config, folder))


class Report(object):
    def __init__(self, config, folder):
        self.folder = folder
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.start = str(config.invocation_params.dir if hasattr(config, "invocation_params") else config.invocation_dir)
        self.passes, self.uncollected, self.interrupted = 0, [], False
        self.file, self.path = tempfile.mkstemp(prefix="", dir=folder + "/reports")
        del os.environ["PAWL_RUNNERS"]
        self.mark("begins")
        self.write("= test session starts =")

    # Tests may replace os.write with a mock, so the real one is kept.
    def write(self, line, write=os.write):
        write(self.file, (line.replace("\n", " ") + "\n").encode("utf-8", "backslashreplace"))

    def mark(self, word):
        sys.stdout.write("# pawl report %s %s\n" % (os.path.basename(self.path), word))
        sys.stdout.flush()

    # The terminal shows a path from the folder that pytest started in, and not from its root folder.
    def name_of(self, nodeid):
        if self.start == self.root:
            return nodeid
        path, separator, rest = nodeid.partition("::")
        return os.path.relpath(os.path.join(self.root, path), self.start) + separator + rest

    def pytest_collectreport(self, report):
        if report.failed:
            self.uncollected.append(self.name_of(report.nodeid) or ".")

    def pytest_runtest_logreport(self, report):
        if report.failed:
            word = "FAILED"
        elif type(report).__name__.lower() == "subtestreport":
            return
        elif report.skipped or hasattr(report, "wasxfail"):
            word = "SKIPPED"
        elif report.passed and report.when == "call":
            word = "PASSED"
            self.passes += 1
        else:
            return
        # In the form that xdist uses, the verdict comes first, so an id may hold any text.
        self.write("[gw0] %s %s" % (word, self.name_of(report.nodeid)))

    def pytest_keyboard_interrupt(self):
        self.interrupted = True

    def pytest_internalerror(self):
        self.interrupted = True

    def pytest_sessionfinish(self, session):
        self.write("= short test summary info =")
        for path in self.uncollected:
            self.write("ERROR " + path)
        if self.interrupted or session.shouldfail or session.shouldstop:
            self.write("! Interrupted: %s !" % (session.shouldfail or session.shouldstop or "the session was ended"))
        self.write("%d passed in 0.0s" % self.passes)

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self):
        self.mark("ends")
        os.environ["PAWL_RUNNERS"] = self.folder
`;

const ADD_PLUGIN = 'export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$PAWL_RUNNERS/python"';

const WRAPPER = `
case "$program $1 $2" in
  pytest\\ * | py.test\\ * | *' -m pytest')
    [ -z "$PYTEST_DISABLE_PLUGIN_AUTOLOAD" ] || export PYTEST_PLUGINS="\${PYTEST_PLUGINS:+$PYTEST_PLUGINS,}pawl_report" ;;
esac
case "$program $*" in *pytest* | py.test*) ${ADD_PLUGIN} ;; esac
exec "$real" "$@"
`;

const CALLS_PYTEST = /\bpytest(?![\w./-])/;
/** An assignment whose value is one quoted text, or one word. */
const OWN_PATH = /\bPYTHONPATH=(?:"[^"\\]+"|'[^']+'|(?:\$\(pwd\)|[^\s;&|()<>"'`\\])+)(?=[\s;&])/g;

/** Reaches a pytest that no wrapper stands in for, such as one in a virtual environment. */
function prepare(command: string): string {
  if (!CALLS_PYTEST.test(command)) return command;
  // `PYTHONPATH=src:$PYTHONPATH` adds the current folder only while the variable is empty, so it is not set first.
  if (command.includes('PYTHONPATH')) return command.replace(OWN_PATH, (path) => `${path}:$PAWL_RUNNERS/python`);
  return `${ADD_PLUGIN}; ${command}`;
}

/** The plugin is an installed package on PYTHONPATH, so a pytest that cannot see it still runs. */
export const pytestRunner: Runner = {
  format: 'pytest',
  wrappers: { pytest: WRAPPER, 'py.test': WRAPPER, python: WRAPPER, python3: WRAPPER },
  files: {
    'python/pawl_report.py': PLUGIN,
    'python/pawl_report-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: pawl-report\nVersion: 1\n',
    'python/pawl_report-1.dist-info/entry_points.txt': '[pytest11]\npawl_report = pawl_report\n',
  },
  prepare,
};
