import { posix } from 'node:path';
import type { FileNode } from '../../store/tree.js';
import { quote } from '../../tasks/history/projects/shell.js';
import type { FlatTree } from '../../store/flat-tree.js';

/** Shell scripts that each put some paths into one of several states, and the files that they copy from. */
export class SwapScripts {
  /** Named by content and with no extension, so that no test runner or compiler picks them up. */
  readonly stored = new Map<string, FileNode>();
  readonly scripts = new Map<string, string>();

  constructor(
    private readonly folder: string,
    private readonly paths: readonly string[],
  ) {}

  /** The path of a script that makes the paths as they are in `files`. */
  scriptFor(files: FlatTree): string {
    const lines = this.paths.map((path) => `rm -rf ${quote(`./${path}`)}`);
    for (const path of this.paths) {
      const [node, word] = [files.get(path), quote(`./${path}`)];
      if (!node) continue;
      lines.push(`mkdir -p ${quote(`./${posix.dirname(path)}`)}`);
      if (node.kind === 'link') lines.push(`ln -s -- ${quote(node.target)} ${word}`);
      else {
        const copy = `${this.folder}/${node.blob.slice(0, 16)}-${node.mode.toString(8)}`;
        this.stored.set(copy, node);
        lines.push(`cp ${copy} ${word}`);
      }
    }
    const text = `set -e\n${lines.join('\n')}\n`;
    const known = [...this.scripts].find(([, other]) => other === text)?.[0];
    const path = known ?? `${this.folder}/${this.scripts.size + 1}.sh`;
    this.scripts.set(path, text);
    return path;
  }
}
