import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type Docker from 'dockerode';
import { stoppable } from '../host-command.js';
import type { RunOptions } from '../sandbox.js';
import { MarkedOutput } from './marked-output.js';
import { execute, Tail } from './streams.js';

const KILLED = 137;
const LAST_OUTPUT_MS = 2000;

/**
 * Marks a command's start with its process group, and its end with its exit code. The two `cat`s stay for as long as a
 * service holds the output open, since the engine would close it on the service, whose next line would kill it.
 * The command is not among the arguments, where `pkill -f` would find it.
 */
const WRAPPER = `
mark=$1 folder=$2 command=$PAWL_COMMAND
unset PAWL_COMMAND
say() { echo "$mark $1"; echo "$mark $1" >&2; }
play() {
  say $$
  ({ echo 1000 > /proc/self/oom_score_adj; } 2> /dev/null; cd "$folder" && exec /bin/sh -c "$command")
  say $?
}
{ play 2>&1 1>&3 3>&- | cat >&2; } 3>&1 | cat`;

export interface LiveCommand {
  command: string;
  user: string;
  folder: string;
}

/** Gives a command's exit code as soon as its shell ends, and leaves whatever it started running. */
export async function runLive(
  container: Docker.Container,
  { command, user, folder }: LiveCommand,
  { env, signal, onStdout, onStderr }: RunOptions,
): Promise<number> {
  const mark = `pawl-${randomUUID()}`;
  const [started, ended, complaint] = [new Latch(), new Latch(), new Tail()];
  const follow = (sink: RunOptions['onStdout']): MarkedOutput => {
    const pass = (chunk: Buffer): void => {
      if (!started.isOpen) complaint.write(chunk);
      if (!ended.isOpen) sink(chunk);
    };
    return new MarkedOutput(mark, pass, () => {
      if (stdout.numbers.length > 0) started.open();
      if (stdout.hasEnded && stderr.hasEnded) ended.open();
    });
  };
  const [stdout, stderr] = [follow(onStdout), follow(onStderr ?? onStdout)];
  const variables = { ...env, PAWL_COMMAND: onStderr ? command : `exec 2>&1; ${command}` };
  const { closed } = await execute(
    container,
    {
      Cmd: ['/bin/sh', '-c', WRAPPER, 'sh', mark, folder],
      Env: Object.entries(variables).map((entry) => entry.join('=')),
      User: user,
    },
    { onStdout: stdout.write, onStderr: stderr.write },
  );
  await Promise.race([started.opened, closed]);
  const [group] = stdout.numbers;
  if (group === undefined) throw new Error(`Docker could not start a command${complaint.quoted()}`);

  const over = new Latch();
  await stoppable(Promise.race([ended.opened, closed, over.opened]), signal, over.open);
  if (!ended.isOpen) {
    // It fails if the container has gone, which must not pass for the command's own end.
    await killGroup(container, group);
    await Promise.race([closed, setTimeout(LAST_OUTPUT_MS, undefined, { ref: false })]);
    ended.open();
  }
  return stdout.numbers[1] ?? KILLED;
}

async function killGroup(container: Docker.Container, group: number): Promise<void> {
  const ignore = (): void => undefined;
  const Cmd = ['/bin/sh', '-c', `kill -9 -${group}`];
  const { closed } = await execute(container, { Cmd }, { onStdout: ignore, onStderr: ignore });
  await closed;
}

class Latch {
  isOpen = false;
  private release!: () => void;
  readonly opened = new Promise<void>((resolve) => (this.release = resolve));

  readonly open = (): void => {
    this.isOpen = true;
    this.release();
  };
}
