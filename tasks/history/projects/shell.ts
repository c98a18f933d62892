/** Makes any text one word for `sh`. */
export function quote(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** In a subshell, so that neither the folder nor an `exit` reaches the next command. */
export function inFolder(folder: string, command: string): string {
  return folder === '' ? command : `(cd ${quote(`./${folder}`)} || exit; ${command})`;
}

/** Runs the commands until one fails; `null` if there are none. */
export function allOf(commands: (string | null)[]): string | null {
  const present = commands.filter((command) => command !== null);
  return present.length > 1 ? present.map((command) => `( ${command} )`).join(' && ') : (present[0] ?? null);
}

/** A path below `parent` in the home folder, as one word, that is a project's own. */
export function inHome(parent: string, project: string): string {
  return `"$HOME"/${quote(`${parent}/${project.replaceAll('/', '+') || '+'}`)}`;
}
