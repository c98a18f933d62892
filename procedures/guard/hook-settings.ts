import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import { InputError } from '../../dags/input-error.js';
import { isObject } from '../../tasks/json.js';
import { HOOK_TIMEOUT_SECONDS, type HookAgent } from './hook-agents.js';

/** A command that does something else as well is the user's own. */
const OWN_COMMAND = /^[^&|;]*pawl\S* guard --hook (?:'[^']*'|[^&|;'])*(?:\|\| exit 1)?$/;
const GIT_LINE = /^.* # pawl guard\r?\n?/gm;
const SHELL = /^#!.*\b(ba|da|z|k)?sh\b.*\n?/;
const NEW_SCRIPT = '#!/bin/sh\n';

/** Its bundle cannot be bundled again. */
const jsonc = createRequire(import.meta.url)('jsonc-parser') as typeof Jsonc;

type Groups = { hooks?: { command?: unknown }[] }[];

/** An agent's settings with the guard's hooks, in place of any earlier ones. All else stays, comments too. */
export function withHooks(path: string, text: string | null, agent: HookAgent, command: string): string {
  const settings = new JsonText(path, (text && withoutHooks(path, text)) ?? '{}\n');
  const group = { hooks: [{ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS * agent.perSecond }] };
  for (const event of Object.values(agent.events)) {
    const groups = settings.hooks()[event];
    if (groups !== undefined && !Array.isArray(groups))
      throw new InputError(`${path}: hooks.${event} is not a list. Correct it, and install again.`);
    if (groups) settings.set(['hooks', event, -1], group);
    else settings.set(['hooks', event], [group]);
  }
  return settings.toString();
}

/** Gives `null` if the guard's hooks were all that the file held. */
export function withoutHooks(path: string, text: string): string | null {
  const settings = new JsonText(path, text);
  for (let found = ownHook(settings); found; found = ownHook(settings)) {
    // What held only this hook goes with it.
    while (found.length > 1 && settings.isAlone(found)) found = found.slice(0, found.length === 5 ? 3 : -1);
    settings.set(found, undefined);
  }
  const left = settings.toString();
  return left !== text && /^\ufeff?\s*\{\s*\}\s*$/.test(left) ? null : left;
}

/** A pre-commit script that runs the guard first. Only a finding stops the commit, and no fault of the guard's does. */
export function withGitHook(path: string, text: string | null, command: string): string {
  const script = (text && withoutGitHook(text)) || NEW_SCRIPT;
  const [shebang = ''] = SHELL.exec(script) ?? [];
  if (!shebang && script.startsWith('#!'))
    throw new InputError(`${path}: it is no shell script, so Pawl cannot add to it. Have it run: ${command}`);
  const line = `${command} || [ $? -ne 1 ] || exit 1 # pawl guard\n`;
  return shebang.replace(/(?<=[^\n])$/, '\n') + line + script.slice(shebang.length);
}

export function withoutGitHook(text: string): string | null {
  const left = text.replace(GIT_LINE, '');
  return left !== text && left === NEW_SCRIPT ? null : left;
}

function ownHook(settings: JsonText): Jsonc.JSONPath | null {
  for (const [event, groups] of Object.entries(settings.hooks())) {
    for (const [at, group] of (Array.isArray(groups) ? (groups as Groups) : []).entries()) {
      const hooks = Array.isArray(group?.hooks) ? group.hooks : [];
      const own = hooks.findIndex((hook) => OWN_COMMAND.test(String(hook?.command)));
      if (own >= 0) return ['hooks', event, at, 'hooks', own];
    }
  }
  return null;
}

/** JSON with comments, which is edited in place. */
class JsonText {
  private readonly mark: string;
  private text: string;

  constructor(
    private readonly path: string,
    text: string,
  ) {
    this.mark = text.startsWith('\ufeff') ? '\ufeff' : '';
    this.text = text.trim() === '' ? '{}\n' : text.slice(this.mark.length);
  }

  hooks(): Record<string, unknown> {
    const errors: Jsonc.ParseError[] = [];
    const data: unknown = jsonc.parse(this.text, errors, { allowTrailingComma: true });
    if (errors[0]) {
      const line = this.text.slice(0, errors[0].offset).split('\n').length;
      throw new InputError(
        `${this.path}:${line}: it is not JSON (${jsonc.printParseErrorCode(errors[0].error)}). Correct it; nothing was changed.`,
      );
    }
    const hooks = isObject(data) ? (data.hooks ?? {}) : null;
    if (!isObject(hooks))
      throw new InputError(
        `${this.path}: it must be an object, and so must its \`hooks\`. Correct it; nothing was changed.`,
      );
    return hooks;
  }

  isAlone(path: Jsonc.JSONPath): boolean {
    const root = jsonc.parseTree(this.text, [], { allowTrailingComma: true });
    return root !== undefined && jsonc.findNodeAtLocation(root, path.slice(0, -1))?.children?.length === 1;
  }

  set(path: Jsonc.JSONPath, value: unknown): void {
    const [indent = '  '] = /^[ \t]+(?=")/m.exec(this.text) ?? [];
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, keepLines: false };
    this.text = jsonc.applyEdits(this.text, jsonc.modify(this.text, path, value, { formattingOptions }));
  }

  toString(): string {
    return this.mark + this.text;
  }
}
