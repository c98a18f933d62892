import { Command, type ErrorOptions, type Help } from 'commander';
import { usageError } from './errors.js';
import { PawlHelp } from './help.js';

/** A command with Pawl's layout of help and its wording of mistakes. Its subcommands have them too. */
export class PawlCommand extends Command {
  override createCommand(name?: string): Command {
    return new PawlCommand(name);
  }

  override createHelp(): Help {
    return new PawlHelp();
  }

  override error(message: string, options?: ErrorOptions): never {
    return super.error(usageError(this, message, options?.code), options);
  }
}
