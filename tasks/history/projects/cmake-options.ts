import type { Call } from './cmake-lists.js';

const FOR_TESTS = /(?:^|_)(?:UNIT|SELF|BUILD)?TEST(?:S|ING|SUITE)?(?:_(?:ENABLED?|BUILD|SUITE))?$|_DEVELOPER_MODE$/;
const TURNS_OFF = /(?:^|_)(?:DISABLE|NO|SKIP|WITHOUT)_/;
/** Tests that need more time, hardware or programs than a compiler. */
const SPECIAL =
  /(?:^|_)(?:FUZZ\w*|VALGRIND|PERF(?:ORMANCE)?|BENCH\w*|STRESS|SLOW|LONG|EXTRA|CUDA|GPU|MPI|INTEGRATION|E2E|NETWORK|ONLINE)_/;
/** Options on how the tests are built, and not on whether they are. */
const SETTING = /(?:^|_)(?:INSTALL|COVERAGE|SYSTEM|EXTERNAL|USE|DOWNLOAD|RUN|ONLY|SANITIZE\w*|FOR|IN)_/;

/** The `-D` definitions that turn the project's tests on, and the options for special tests, which are left off. */
export function testOptions(calls: Call[]): { definitions: string[]; leftOff: string[] } {
  const project = calls.find(({ name, path }) => name === 'project' && path === 'CMakeLists.txt')?.words[0] ?? '';
  const definitions = new Set(['BUILD_TESTING=ON']);
  const leftOff = new Set<string>();
  for (const { name, words } of calls) {
    const isOption = /^(?:cmake_dependent_)?option$/.test(name) || (name === 'set' && words.includes('BOOL'));
    // A project may test a variable that it never declares.
    const variables = isOption ? words.slice(0, 1) : name === 'if' ? words.filter(isSwitch) : [];
    for (const written of variables) {
      const variable = written.replace(/\$\{(?:CMAKE_)?PROJECT_NAME\}/, () => project);
      const spelt = variable.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase();
      if (!/^[\w-]+$/.test(variable) || !FOR_TESTS.test(spelt)) continue;
      // The project's own name may hold any of these words.
      const rest = spelt.replace(project.toUpperCase(), '');
      if (SETTING.test(rest)) continue;
      if (!SPECIAL.test(rest)) definitions.add(`${variable}=${TURNS_OFF.test(rest) ? 'OFF' : 'ON'}`);
      else if (isOption && !TURNS_OFF.test(rest) && !words.includes('ON')) leftOff.add(variable);
    }
  }
  return { definitions: [...definitions], leftOff: [...leftOff] };
}

function isSwitch(word: string): boolean {
  return /(?:^|_)(?:BUILD|ENABLE|WITH)_|_DEVELOPER_MODE$/.test(word);
}
