import { MOUNTED_PLACES, type SandboxSpec } from '../../../sandbox/sandbox.js';
import { LiveContainer } from './live-container.js';
import { LiveTests, testsInImage } from './live-tests.js';
import { installProgram } from '../../../activities/trial/program.js';
import type { TrialContext } from '../../../activities/trial/context.js';
import type { Steps } from '../../../activities/trial/hooks.js';
import { permanentFailure } from '../../../activities/trial/failures.js';
import { LiveStep, type LiveBox } from './live-step.js';

/** Keeps the agent's container. It is the state that is tested, so it lasts through every step. */
export class LiveSteps implements Steps {
  private box: LiveBox | undefined;

  constructor(
    private readonly context: TrialContext,
    private readonly onConnection: SandboxSpec['onConnection'],
  ) {}

  step(order: { round: number; ranMs: number }): LiveStep {
    return new LiveStep(this.context, (signal) => this.open(order.round, signal), order);
  }

  async close(): Promise<void> {
    const { box } = this;
    this.box = undefined;
    await box?.container.sandbox.close();
  }

  /** No layer could bring back the processes that earlier steps left, so only the first step can start again. */
  private async open(round: number, signal: AbortSignal): Promise<LiveBox> {
    if (!this.box && round > 1)
      throw permanentFailure(
        `the container was lost in step ${round}, with the work and the services in it. Run the task again`,
      );
    return (this.box ??= await openLiveBox(this.context, this.onConnection, signal));
  }
}

async function openLiveBox(
  context: TrialContext,
  onConnection: SandboxSpec['onConnection'],
  signal: AbortSignal,
): Promise<LiveBox> {
  const { task, settings, deps } = context;
  const { startup, steps } = task.harbor!;
  const bare = await context.bareSpec(context.agentSide, signal);
  const spec = {
    ...bare,
    network: startup.online,
    services: task.services,
    mounts: settings.mounts,
    tools: await installProgram(context, bare.environment.platform),
    onConnection: context.hasRealAgent || steps.some(({ agent }) => agent.allowHosts) ? onConnection : undefined,
  };
  const container = await LiveContainer.open(context, spec, startup, signal);
  try {
    const tests = new LiveTests(context, container, await testsInImage(container));
    // Adapters keep their agents' settings there. HOME stays the image's.
    await container.asRoot(`mkdir -p ${MOUNTED_PLACES.home} && chmod 777 ${MOUNTED_PLACES.home}`, signal);
    if (settings.custom?.install) {
      await container.sandbox.setOnline(true);
      const options = { user: steps[0]!.agent.user, env: deps.env };
      await container.require('install', `cd; ${settings.custom.install}`, options, signal);
    }
    return { container, tests };
  } catch (error) {
    await container.sandbox.close().catch(() => undefined);
    throw error;
  }
}
