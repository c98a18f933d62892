export interface PatchLikeness {
  lengthRatio: number;
  jaccard: number;
}

type PathTest = (path: string) => boolean;

/** How a patch's changed lines compare with gold's; `null` if either has none. */
export function patchLikeness(patch: string, gold: string, isLeftOut: PathTest = () => false): PatchLikeness | null {
  const [own, reference] = [changedLines(patch, isLeftOut), changedLines(gold, isLeftOut)];
  if (own.length === 0 || reference.length === 0) return null;
  const [ownTokens, goldTokens] = [tokensOf(own), tokensOf(reference)];
  const all = new Set([...ownTokens, ...goldTokens]).size;
  return {
    lengthRatio: own.length / reference.length,
    jaccard: all === 0 ? 1 : (ownTokens.size + goldTokens.size - all) / all,
  };
}

/** A hunk's header says how many lines it has, which is all that tells a removed `-- x` from the next file's header. */
function changedLines(diff: string, isLeftOut: PathTest): string[] {
  const changed: string[] = [];
  let [before, after] = [0, 0];
  let counts = true;
  for (const line of diff.split(/\r?\n/)) {
    if (before <= 0 && after <= 0) {
      const path = /^(?:---|\+\+\+) "?(?!\/dev\/null)(?:[a-z.]\/)?([^\t"]+)/.exec(line)?.[1];
      if (path) counts = !isLeftOut(path);
      const header = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line);
      if (header) [before, after] = [Number(header[1] ?? 1), Number(header[2] ?? 1)];
    } else if (!line.startsWith('\\')) {
      if (!line.startsWith('+')) before--;
      if (!line.startsWith('-')) after--;
      if (counts && /^[+-]/.test(line)) changed.push(line.slice(1));
    }
  }
  return changed;
}

function tokensOf(lines: string[]): Set<string> {
  return new Set(lines.flatMap((line) => line.match(/[\p{L}\p{N}_]+|\S/gu) ?? []));
}
