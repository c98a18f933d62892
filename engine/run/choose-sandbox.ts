import { noop } from '../../agents/noop.js';
import { oracle } from '../../agents/oracle.js';
import { InputError } from '../../dags/input-error.js';
import { DEFAULT_SANDBOXES } from '../../sandbox/providers.js';
import type { SandboxProvider } from '../../sandbox/sandbox.js';
import { CARVED_TAG, type Task } from '../../tasks/task.js';
import { quote, suggest } from '../../tasks/wording.js';
import { isFleet, type RunOptions } from '../options/run-options.js';

type SandboxOptions = Pick<
  RunOptions,
  'sandbox' | 'image' | 'platform' | 'cpus' | 'memory' | 'processes' | 'dryRun' | 'temporal' | 'store'
>;

type TaskNeeds = Pick<Task, 'id' | 'folder' | 'image' | 'dockerfile' | 'container' | 'services'> &
  Partial<Pick<Task, 'tags'>>;

/** Picks each task's sandbox, and makes sure that it works on this machine. */
export class SandboxChooser {
  private readonly probes = new Map<SandboxProvider, Promise<string | null>>();
  /** The one that the user named, unless that is `auto`. */
  private readonly named: SandboxProvider | undefined;

  constructor(
    private readonly options: SandboxOptions,
    private readonly builtInAgent: string | null,
    providers: readonly SandboxProvider[],
    private readonly onMessage: (text: string) => void,
  ) {
    this.named = providers.find(({ name }) => name === options.sandbox);
    if (this.named || options.sandbox === 'auto') return;
    const names = ['auto', ...providers.map(({ name }) => name)];
    const advice = suggest(options.sandbox, names, `Choose from: ${names.join(', ')}.`);
    throw new InputError(`--sandbox: unknown sandbox ${quote(options.sandbox)}. ${advice}`);
  }

  /** `mustIsolate` is for the code of a package that Pawl has just downloaded. */
  async choose(task: TaskNeeds, mustIsolate = false): Promise<string> {
    const hasImage = Boolean(this.options.image ?? task.image ?? task.dockerfile);
    const provider =
      this.named ?? (hasImage ? DEFAULT_SANDBOXES.withImage : await this.chooseWithoutImage(task, mustIsolate));
    if (mustIsolate && !provider.isolates)
      throw new InputError(
        `--sandbox ${provider.name}: it isolates nothing, and a package's code runs only in a sandbox that does. Leave the flag out; or use Docker, with --image.`,
      );
    if (!provider.usesImages) this.checkHostSandbox(provider.name, task, hasImage);
    else if (!hasImage)
      throw new InputError(`${task.folder}: the task names no image for Docker. Add \`image\` to it, or pass --image.`);
    const fault = !this.options.dryRun && (await this.faultOf(provider));
    if (fault) throw new Error(`the ${provider.name} sandbox cannot be used: ${fault.replace(/\.$/, '')}.`);
    return provider.name;
  }

  private checkHostSandbox(sandbox: string, task: TaskNeeds, hasImage: boolean): void {
    const flag = (['image', 'platform', 'cpus', 'memory', 'processes'] as const).find(
      (name) => this.options[name] !== undefined,
    );
    const fix = 'Use --sandbox docker, with an image.';
    if (flag) throw new InputError(`--${flag}: it is for containers, and the ${sandbox} sandbox has none. ${fix}`);
    if (task.container)
      throw new InputError(
        `${task.folder}: its start state is in its image, so it needs Docker. Use --sandbox docker.`,
      );
    if (Object.keys(task.services).length > 0) throw new InputError(`${task.folder}: its services need Docker. ${fix}`);
    if (hasImage) this.onMessage(`The ${sandbox} sandbox uses this machine's toolchains, not the image of ${task.id}.`);
  }

  private async chooseWithoutImage({ tags }: TaskNeeds, mustIsolate: boolean): Promise<SandboxProvider> {
    const { onHost, lastResort } = DEFAULT_SANDBOXES;
    const fault = await this.faultOf(onHost);
    if (!fault) return onHost;
    if (mustIsolate)
      throw new InputError(
        `--sandbox auto: ${onHost.name} cannot be used: ${fault}. A package's code runs only in a sandbox, so fix that, or use Docker with --image.`,
      );
    // These two agents run no code but the task's own. A carved task's may be a package's.
    if ((this.builtInAgent === oracle.name || this.builtInAgent === noop.name) && !tags?.includes(CARVED_TAG)) {
      this.onMessage(`No other sandbox works here, so this runs in \`${lastResort.name}\`, which isolates nothing.`);
      return lastResort;
    }
    throw new InputError(
      `--sandbox auto: ${onHost.name} cannot be used: ${fault}. Fix that, use Docker with --image, or pass ` +
        `--sandbox ${lastResort.name}, which isolates nothing: what runs there could read all your files, hidden tests included.`,
    );
  }

  /** Each provider is probed once. A fleet's sandboxes are on other machines, so those are not probed. */
  private async faultOf(provider: SandboxProvider): Promise<string | null> {
    if (isFleet(this.options)) return null;
    const probe = this.probes.get(provider) ?? provider.probe();
    this.probes.set(provider, probe);
    return probe;
  }
}
