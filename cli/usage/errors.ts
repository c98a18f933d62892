import type { Command } from 'commander';

/** Rewords one of commander's errors, so that it says what the command expects and where to read more. */
export function usageError(command: Command, message: string, code: string | undefined): string {
  const help = command.parent
    ? `\`pawl ${command.name()} --help\` has the options and an example.`
    : '`pawl --help` lists the commands.';
  return `${reworded(command, message, code)}\n${help}`;
}

function reworded(command: Command, message: string, code: string | undefined): string {
  const named = /'(.*?)'/.exec(message)?.[1];
  const argument = command.registeredArguments.find((own) => own.name() === named);
  const option = command.options.find(({ flags }) => flags === named);
  const usage = `Usage: pawl ${command.name()} ${command.usage()}`;
  if (code === 'commander.missingArgument' && argument)
    return `<${named}> is missing: ${argument.description}.\n${usage}`;
  if (code === 'commander.missingMandatoryOptionValue' && option)
    return `${option.flags} is missing: ${option.description.replace(' (required)', '')}.`;
  if (code === 'commander.optionMissingArgument' && option)
    return `${option.long} needs a value. Write it as ${option.flags}.`;
  if (code === 'commander.excessArguments') {
    const extra = command.args[command.registeredArguments.length];
    return `unexpected argument '${extra}'. If it is part of a value with spaces, put that value in quotes.\n${usage}`;
  }
  const [fault = '', guess] = message.replace(/^error: /, '').split(/\n\((Did you mean .*)\)$/);
  return [fault.replace(/\.?$/, '.'), ...(guess ? [guess] : [])].join(' ');
}
