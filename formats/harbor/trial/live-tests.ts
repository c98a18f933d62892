import { readCtrf } from '../grading/ctrf.js';
import { lackedNetwork, type Grade } from '../grading/grade.js';
import { readRewards, RewardError, shortfallOf, type Rewards } from '../grading/reward.js';
import { overlay, type Tree } from '../../../store/tree.js';
import type { Verifier } from '../task/spec.js';
import { fillVariables } from '../task/variables.js';
import { permanentFailure } from '../../../activities/trial/failures.js';
import { asTree, inBash, MAX_COPY_BYTES, taskFiles, type LiveContainer } from './live-container.js';
import { openVerifier } from './live-verifier.js';
import type { TrialContext } from '../../../activities/trial/context.js';

const [TESTS, RESULTS] = ['/tests', '/logs/verifier'];
const MAX_RESULT_BYTES = 64 * 2 ** 20;
/** The agent may have written a reward for itself, or made the folder a link to one. */
const CLEAR_RESULTS = `{ [ ! -L ${RESULTS} ] || rm ${RESULTS}; } && mkdir -p ${RESULTS} && chmod 777 ${RESULTS} &&
cd ${RESULTS} && rm -rf reward.json reward.txt ctrf.json`;
const REMOVE_TESTS = `rm -rf ${TESTS} ${RESULTS} && mkdir -m 777 ${RESULTS}`;

export interface Tested {
  rewards: Rewards;
  grade: Grade;
}

/** What a container's image keeps in /tests. It is read before any agent has run there. */
export async function testsInImage({ sandbox }: LiveContainer): Promise<Tree> {
  return asTree(await sandbox.get(TESTS, MAX_COPY_BYTES));
}

/** Runs the tests of a Harbor task's steps on the agent's container as it is now. */
export class LiveTests {
  constructor(
    private readonly context: TrialContext,
    private readonly container: LiveContainer,
    private readonly imageTests: Tree,
  ) {}

  async run(step: number, signal: AbortSignal): Promise<Tested> {
    const { context, container } = this;
    const { verifier } = context.task.harbor!.steps[step]!;
    const tests = await taskFiles(context, ...verifier.tests);
    if (!verifier.separate) {
      await container.replace(TESTS, overlay(this.imageTests, tests), signal);
      await container.sandbox.setOnline(verifier.online);
      const tested = await this.runIn(container, step, verifier, signal);
      await container.asRoot(REMOVE_TESTS, signal);
      return tested;
    }
    const own = await openVerifier(context, verifier, verifier.separate, container, signal);
    try {
      if (!verifier.separate.image) await own.replace(TESTS, overlay(this.imageTests, tests), signal);
      return await this.runIn(own, step, verifier, signal);
    } finally {
      await own.sandbox.close();
    }
  }

  private async runIn(
    container: LiveContainer,
    step: number,
    verifier: Verifier,
    signal: AbortSignal,
  ): Promise<Tested> {
    const { task, deps, store, settings } = this.context;
    await container.asRoot(`chmod +x ${TESTS}/test.sh && ${CLEAR_RESULTS}`, signal);
    const env = fillVariables(verifier.env, deps.env);
    const options = { user: verifier.user, env, timeoutMs: this.timeLimitMs(verifier) };
    const { cutOff, excerpt: log } = await container.withHosts(verifier.allowHosts, () =>
      container.run(inBash(`(${TESTS}/test.sh)`), options, signal),
    );
    const failure = (what: string): Error => permanentFailure(`the test.sh of ${task.units[step]!.id} ${what}`, log);
    if (cutOff) throw failure(`reached its ${cutOff} limit`);

    const read = async (name: string): Promise<string | null> => {
      const node = await container.sandbox.get(`${RESULTS}/${name}`, MAX_RESULT_BYTES);
      return node?.kind === 'file' ? (await store.blobs.get(node.blob)).toString() : null;
    };
    try {
      const rewards = readRewards(await read('reward.json'), await read('reward.txt'));
      const grade = {
        shortfall: shortfallOf(rewards, settings.passRewards),
        tests: [...readCtrf((await read('ctrf.json')) ?? '')],
        log,
      };
      if ((verifier.online || verifier.allowHosts) && lackedNetwork(grade))
        throw failure('could not reach the network that it needs');
      return { rewards, grade };
    } catch (error) {
      throw error instanceof RewardError ? failure(error.message) : error;
    }
  }

  /** The task's `testTimeoutMs` is its longest step's, as the run's options have changed it. */
  private timeLimitMs({ timeoutMs }: Verifier): number {
    const { harbor, testTimeoutMs } = this.context.task;
    return (timeoutMs * testTimeoutMs) / Math.max(...harbor!.steps.map(({ verifier }) => verifier.timeoutMs));
  }
}
