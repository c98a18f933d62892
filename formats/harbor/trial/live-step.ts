import { oracle } from '../../../agents/oracle.js';
import { meetsAll } from '../grading/reward.js';
import { makePlaces, MOUNTED_PLACES, type Sandbox } from '../../../sandbox/sandbox.js';
import { sha256 } from '../../../store/blobs.js';
import { Directory } from '../../../store/directory.js';
import { remove } from '../../../store/disk.js';
import { contentOf } from '../../../store/manifests.js';
import type { Step } from '../task/spec.js';
import { fillVariables } from '../task/variables.js';
import type { EventBody } from '../../../traces/events.js';
import { inBash, taskFiles, type LiveContainer } from './live-container.js';
import { isAgentOnline } from '../foresee.js';
import { rethrowPermanent, stepTimeMs } from './live-plan.js';
import type { LiveTests, Tested } from './live-tests.js';
import type { TrialContext } from '../../../activities/trial/context.js';

/** Where `oracle` finds the solution to the step in hand. */
export const SOLUTION_FOLDER = '/solution';
const { home, exchange } = MOUNTED_PLACES;
const STAMP = '/.pawl/began';
/** Some `find`s compare only whole seconds. */
const MAKE_STAMP = `touch ${STAMP} && sleep 1`;
const FIND_WORK = `find / -xdev -mindepth 1 \\( -path ${home} -o -path ${exchange} \\) -prune -o -newer ${STAMP} -print 2> /dev/null | head -n 1`;

export interface LiveBox {
  container: LiveContainer;
  tests: LiveTests;
}

/** One round of a Harbor task, which is one step. It is tested in the agent's own container as soon as the agent ends. */
export class LiveStep {
  /** A step that starts again does so from nothing, so it has all of its time again. */
  readonly allowanceMs: number;
  readonly allowHosts: string[] | undefined;
  sawWork = false;
  private readonly position: number;
  private readonly step: Step;
  private live: LiveBox | undefined;

  constructor(
    private readonly context: TrialContext,
    private readonly openBox: (signal: AbortSignal) => Promise<LiveBox>,
    order: { round: number; ranMs: number },
  ) {
    this.position = order.round - 1;
    this.step = context.task.harbor!.steps[this.position]!;
    this.allowHosts = this.step.agent.allowHosts;
    this.allowanceMs = order.ranMs + stepTimeMs(context, this.step);
  }

  /** For each start of the agent. Its command takes along what is in the exchange folder. */
  async open(signal: AbortSignal): Promise<Sandbox> {
    const { context, step } = this;
    const { container } = (this.live ??= await this.begin(signal).catch(rethrowPermanent));
    await remove(makePlaces(context.agentSide.folder).exchange);
    const outgoing = new Directory(makePlaces(context.agentSide.folder).exchange, context.store.blobs);
    const own = context.agent === oracle ? fillVariables(context.task.harbor!.solutionEnv, context.deps.env) : {};
    const sandbox = container.sandbox.as(step.agent.user);
    return {
      ...sandbox,
      async run(command, options) {
        await container.replace(exchange, await outgoing.scan(), new AbortController().signal);
        return sandbox.run(command, { ...options, env: { ...options.env, ...own } });
      },
    };
  }

  /** Tests this step and every earlier one, and claims it. */
  async end(exitCode: number | null, signal: AbortSignal): Promise<EventBody[]> {
    const { context, position } = this;
    const { container, tests } = this.live!;
    if (exitCode && this.mustShowFiles) this.sawWork = (await container.asRoot(FIND_WORK, signal)) !== '';
    const snapshot = await container.snapshot();
    // This step's tests go first, and so see the container as they would in Harbor.
    const tested: Tested[] = [];
    for (let step = position; step >= 0; step--) tested[step] = await tests.run(step, signal).catch(rethrowPermanent);

    const { rewards, grade } = tested[position]!;
    const unit = context.task.units[position]!.id;
    this.sawWork ||= grade.shortfall === null;
    const unclaimed = meetsAll(rewards, this.step.minRewards) ? context.task.units.length - position - 1 : 0;
    return [
      { type: 'rewarded', unit, rewards: [...rewards], replaces: context.task.harbor!.countsLastStep },
      { type: 'claimed', units: [unit], unclaimed },
      {
        type: 'snapshot',
        trigger: 'round-end',
        tree: await context.store.trees.save(snapshot),
        // The same files are no sign of the same container, so every step is a checkpoint.
        content: sha256(`${position} ${contentOf(snapshot)}`),
        grades: await context.store.blobs.putJson(tested.map(({ grade }) => grade)),
      },
    ];
  }

  private async begin(signal: AbortSignal): Promise<LiveBox> {
    const { context, step } = this;
    const live = await this.openBox(signal);
    const { container } = live;
    const { user } = step.agent;
    await container.sandbox.setOnline(context.task.harbor!.startup.online);
    if (step.files) {
      const files = await taskFiles(context, step.files);
      await container.sandbox.put(files, container.sandbox.workdir);
      if (files.entries.has('setup.sh')) {
        const command = inBash('"$0" ./setup.sh');
        await container.withHosts(context.task.harbor!.startup.allowHosts, () =>
          container.require(`${step.files}/setup.sh`, command, { user }, signal),
        );
      }
    }
    if (step.healthCheck) await container.awaitHealth(step.healthCheck, user, signal);
    if (context.agent === oracle) {
      await container.replace(SOLUTION_FOLDER, await taskFiles(context, step.solution!), signal);
      await container.asRoot(`chmod +x ${SOLUTION_FOLDER}/solve.sh`, signal);
    }
    if (this.mustShowFiles) await container.asRoot(MAKE_STAMP, signal);
    await container.sandbox.setOnline(isAgentOnline(context.settings, step));
    return live;
  }

  /** A built-in agent writes files even when it fails at once, so only its model calls show that it started. */
  private get mustShowFiles(): boolean {
    const { custom, agentModule } = this.context.settings;
    return this.position === 0 && Boolean(custom ?? agentModule);
  }
}
