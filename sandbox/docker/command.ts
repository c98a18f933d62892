import { randomUUID } from 'node:crypto';
import type Docker from 'dockerode';
import { MOUNTED_PLACES, type RunOptions } from '../sandbox.js';
import type { Image } from './images.js';
import { KEEPER_PATH } from './keeper-script.js';
import type { Keeper } from './keeper.js';
import { execute, Tail, type Sink } from './streams.js';

/** A git that does not read /etc/gitconfig must accept the workspace too, which is not root's. */
const TRUSTING_GIT = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: '*' };

const KILLED = 137;

export interface Command {
  /** Settles when its shell has ended, though processes that it started may live on. */
  ended: Promise<unknown>;
  /** To be asked once its processes are dead. It waits for the last of the output. */
  exitCode(): Promise<number>;
}

interface Setting {
  container: Docker.Container;
  keeper: Keeper;
  image: Image;
  workspace: string;
}

/**
 * Settles once the command runs. The keeper tells of its start and end, because the engine gives an exec that could not
 * start an exit code like any other, and reports the end of one late while a daemon holds its output open.
 */
export async function startCommand(
  { container, keeper, image, workspace }: Setting,
  command: string,
  options: RunOptions,
): Promise<Command> {
  const id = randomUUID();
  const over = new AbortController();
  const started = keeper.expect([`started ${id}`], over.signal);
  const exited = keeper.expect([`exited ${id}`], over.signal);
  const { onStdout, onStderr = onStdout } = options;
  const complaint = new Tail();
  const noting = (pass: Sink) => (chunk: Buffer) => {
    complaint.write(chunk.subarray(0, 500));
    pass(chunk);
  };
  const { closed } = await execute(
    container,
    {
      Cmd: [
        '/bin/sh',
        KEEPER_PATH,
        'run',
        id,
        image.Config.User?.split(':')[0] || '0',
        String(!options.onStderr),
        command,
      ],
      Env: variables(image, options),
      WorkingDir: workspace,
    },
    { onStdout: noting(onStdout), onStderr: noting(onStderr) },
  );
  // A quick command's output can end before the keeper's line has come. After a sweep, every line has.
  if (!(await Promise.race([started, closed]))) await keeper.sweep();
  if (!(await ifHeard(started))) {
    throw new Error(`Docker could not start a command${complaint.quoted()}`);
  }
  return {
    ended: Promise.race([exited, closed]),
    async exitCode() {
      await closed;
      over.abort();
      // Without a report, the shell that would have made it was killed.
      return Number((await ifHeard(exited))?.split(' ')[2] ?? KILLED);
    },
  };
}

function variables(image: Image, { env }: RunOptions): string[] {
  const imageHome = image.Config.Env?.find((entry) => entry.startsWith('HOME='))?.slice('HOME='.length) ?? '';
  const all = {
    ...TRUSTING_GIT,
    HOME: MOUNTED_PLACES.home,
    TMPDIR: MOUNTED_PLACES.tmp,
    PAWL_IMAGE_HOME: imageHome,
    ...env,
  };
  return Object.entries(all).map((entry) => entry.join('='));
}

function ifHeard(line: Promise<string>): Promise<string | undefined> {
  return Promise.race([line, Promise.resolve(undefined)]);
}
