import { noop } from '../../agents/noop.js';
import { oracle } from '../../agents/oracle.js';
import { InputError } from '../../dags/input-error.js';
import type { SandboxProvider } from '../../sandbox/sandbox.js';
import type { Task } from '../../tasks/task.js';
import { quote, suggest } from '../../tasks/wording.js';
import { isFleet, type RunOptions } from '../options/run-options.js';

type Wishes = Pick<
  RunOptions,
  'sandbox' | 'image' | 'platform' | 'cpus' | 'memory' | 'processes' | 'dryRun' | 'temporal' | 'store'
>;

type Needs = Pick<Task, 'id' | 'folder' | 'image' | 'dockerfile' | 'container' | 'services'>;

/** Picks each task's sandbox, and makes sure that it works on this machine. */
export class SandboxChooser {
  private readonly faults = new Map<string, Promise<string | null>>();

  constructor(
    private readonly wishes: Wishes,
    private readonly agent: string,
    private readonly providers: readonly SandboxProvider[],
    private readonly warn: (text: string) => void,
  ) {
    const names = ['auto', ...providers.map(({ name }) => name)];
    if (names.includes(wishes.sandbox)) return;
    const advice = suggest(wishes.sandbox, names, `Choose from: ${names.join(', ')}.`);
    throw new InputError(`--sandbox: unknown sandbox ${quote(wishes.sandbox)}. ${advice}`);
  }

  async choose(task: Needs): Promise<string> {
    const { sandbox, image } = this.wishes;
    const hasImage = Boolean(image ?? task.image ?? task.dockerfile);
    const chosen = sandbox !== 'auto' ? sandbox : hasImage ? 'docker' : await this.withoutImage();
    if (chosen === 'docker' && !hasImage) {
      throw new InputError(`${task.folder}: the task names no image for Docker. Add \`image\` to it, or pass --image.`);
    }
    if (chosen !== 'docker') this.checkHostSandbox(chosen, task, hasImage);
    const fault = !this.wishes.dryRun && !isFleet(this.wishes) && (await this.faultOf(chosen));
    if (fault) throw new Error(`the ${chosen} sandbox cannot be used: ${fault.replace(/\.$/, '')}.`);
    return chosen;
  }

  private checkHostSandbox(sandbox: string, task: Needs, hasImage: boolean): void {
    const flag = (['image', 'platform', 'cpus', 'memory', 'processes'] as const).find(
      (name) => this.wishes[name] !== undefined,
    );
    const fix = 'Use --sandbox docker, with an image.';
    if (flag) throw new InputError(`--${flag}: the ${sandbox} sandbox cannot honour it. ${fix}`);
    if (task.container)
      throw new InputError(
        `${task.folder}: its start state is in its image, so it needs Docker. Use --sandbox docker.`,
      );
    if (Object.keys(task.services).length > 0) throw new InputError(`${task.folder}: its services need Docker. ${fix}`);
    if (hasImage) this.warn(`The ${sandbox} sandbox uses this machine's toolchains, not the image of ${task.id}.`);
  }

  private async withoutImage(): Promise<string> {
    const fault = !isFleet(this.wishes) && (await this.faultOf('bubblewrap'));
    if (!fault) return 'bubblewrap';
    if (this.agent === oracle.name || this.agent === noop.name) {
      this.warn('No other sandbox works here, so this runs in `local`, which isolates nothing.');
      return 'local';
    }
    throw new InputError(
      `--sandbox auto: bubblewrap cannot be used: ${fault}. Mend that; or use Docker, with --image; or pass ` +
        '--sandbox local, which isolates nothing: what runs there could read all your files, hidden tests included.',
    );
  }

  private faultOf(name: string): Promise<string | null> {
    if (!this.faults.has(name))
      this.faults.set(name, this.providers.find((provider) => provider.name === name)!.probe());
    return this.faults.get(name)!;
  }
}
