import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { InputError } from '../../engine/errors.js';
import type { GuardFlags } from '../../engine/guard/guard.js';
import type { HookName } from '../../engine/guard/install.js';
import { shortPath } from '../../engine/paths.js';
import { oneLine } from '../../engine/text.js';
import { stopIfInterrupted, untilInterrupted } from '../interrupt.js';
import { note, printJson } from '../terminal/print.js';
import type { HOOKS } from './protocol.js';

export interface Flags extends GuardFlags {
  hook?: (typeof HOOKS)[number];
  install?: HookName;
  uninstall?: HookName;
  dryRun?: boolean;
  json?: boolean;
}

export async function start(path: string | undefined, flags: Flags, command: Command): Promise<void> {
  if (flags.hook) return answer(path, { ...flags, hook: flags.hook });
  if (flags.install ?? flags.uninstall) return changeHooks(path ?? '.', flags, command);
  const [{ guard, guardDryRun }, { printDryRun, printResult }] = await Promise.all([
    import('../../engine/guard/guard.js'),
    import('../audit/text.js'),
  ]);
  if (flags.dryRun) return printDryRun(await guardDryRun(path ?? '.', flags), flags);
  const onProgress = (line: string): void => note(oneLine(line, 200));
  const { result, folder } = await stopIfInterrupted('interrupted.', onProgress, (signal) =>
    guard(path ?? '.', flags, { signal, onProgress }),
  );
  printResult(result, folder, flags);
}

async function answer(path: string | undefined, flags: Flags & Required<Pick<Flags, 'hook'>>): Promise<void> {
  if (process.stdin.isTTY) throw new InputError('--hook is for an agent CLI to call. To set that up, use --install.');
  const [{ answerHook }, input] = await Promise.all([import('../../engine/guard/hook.js'), text(process.stdin)]);
  printJson(await untilInterrupted(note, (signal) => answerHook(path, { ...flags }, input, signal)));
}

async function changeHooks(path: string, flags: Flags, command: Command): Promise<void> {
  const { installHook, uninstallHook } = await import('../../engine/guard/install.js');
  const done = flags.install
    ? await installHook(path, flags.install, { ...flags }, typedFlags(command))
    : await uninstallHook(path, flags.uninstall!);
  if (flags.json) return printJson({ format: 1, ...done });
  const file = shortPath(done.file);
  if (done.command)
    console.log([`${file} ${done.changed ? 'now runs' : 'already runs'}: ${done.command}`, ...done.notes].join('\n'));
  else console.log(done.changed ? `The guard is removed from ${file}.` : `${file} has no guard.`);
}

/** The flags that were typed beside `--install`. A hook may run in another folder, so its paths are whole. */
function typedFlags(command: Command): string[] {
  return command.options.flatMap((option) => {
    const name = option.attributeName();
    if (command.getOptionValueSource(name) !== 'cli' || ['install', 'json', 'staged'].includes(name)) return [];
    const values = [command.getOptionValue(name) as string | string[] | boolean].flat();
    const isPath = ['accept', 'config', 'mount'].includes(name);
    return values.flatMap((value) =>
      typeof value === 'string' ? [option.long!, isPath ? resolve(value) : value] : [option.long!],
    );
  });
}
