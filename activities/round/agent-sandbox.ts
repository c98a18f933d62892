import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { oracle } from '../../agents/oracle.js';
import type { Gateway } from '../../sandbox/gateway/gateway.js';
import { placesIn, type Sandbox, type SandboxSpec } from '../../sandbox/sandbox.js';
import { AgentFolders } from './agent-folders.js';
import { withAssets } from '../trial/assets.js';
import { installProgram } from '../trial/program.js';
import { install, startingSpec } from '../trial/setup.js';
import type { TrialContext } from '../trial/context.js';
import type { Steps } from '../trial/hooks.js';

/** The agent's sandbox. It stays open from round to round, so that its services and what it installed last. */
export class AgentSandbox {
  readonly folders: AgentFolders;
  /** Each start of the agent has a gateway and a token of its own, which fences out any earlier one. */
  gateway: Gateway | undefined;
  /** In place of the sandbox, if the task's format keeps its own. */
  readonly steps: Steps | undefined;
  private sandbox: Sandbox | undefined;
  /** What an undone round left in the sandbox, or in its services, goes with it. */
  private rewoundAt = 0;

  constructor(private readonly context: TrialContext) {
    this.folders = new AgentFolders(context);
    this.steps = context.hooks.steps?.(this.onConnection);
  }

  async open(signal: AbortSignal): Promise<Sandbox> {
    const { provider, agentSide, record } = this.context;
    if (this.rewoundAt !== record.rewoundAt) await this.close();
    this.rewoundAt = record.rewoundAt;
    if (!this.sandbox) {
      await provider.reap(agentSide.label);
      await this.folders.ensure();
      this.sandbox = await provider.open(await this.spec(signal));
    }
    await this.folders.tidy();
    return this.sandbox;
  }

  async close(): Promise<void> {
    const { sandbox } = this;
    this.sandbox = undefined;
    await (this.steps ?? sandbox)?.close();
  }

  private readonly onConnection = (connection: Duplex): void =>
    this.gateway ? this.gateway.accept(connection) : void connection.destroy();

  private async spec(signal: AbortSignal): Promise<SandboxSpec> {
    const { context } = this;
    const { agent, settings } = context;
    const solution = agent === oracle ? context.task.container?.solution : null;
    const starting = await withAssets(
      context,
      { ...(await startingSpec(context, context.agentSide, signal)), mounts: settings.mounts },
      solution?.assets,
    );
    return {
      ...(await this.withInstall(starting, signal)),
      network: settings.network === 'open',
      tools: await installProgram(context, starting.environment.platform),
      onConnection: context.hasRealAgent ? this.onConnection : undefined,
    };
  }

  /** An agent file's `install` step. The tester gets none of what it leaves. */
  private async withInstall(spec: SandboxSpec, signal: AbortSignal): Promise<SandboxSpec> {
    const { settings, provider, deps } = this.context;
    if (!settings.custom?.install) return spec;
    const [layer, marker] = [spec.label, join(placesIn(spec.folder).home, '.pawl-installed')];
    if (!existsSync(marker) || (await provider.layers?.has(layer)) === false) {
      const command = `cd; ${settings.custom.install}`;
      await install(this.context, spec, { name: 'install', command, layer, env: deps.env }, signal);
      writeFileSync(marker, '');
    }
    return provider.layers ? { ...spec, layer } : spec;
  }
}
