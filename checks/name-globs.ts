/**
 * Tests names against globs, in which `*` is any text and `?` is one character. A name is not a path, so `*` crosses
 * slashes, and brackets are themselves. As in gitignore, the last glob that fits decides, and `!` excludes.
 */
export function nameTest(globs: readonly string[]): (name: string) => boolean {
  const rules = globs.map((glob) => {
    const excludes = glob.startsWith('!');
    return { excludes, readings: readingsOf(glob.slice(Number(excludes))) };
  });
  return (name) => {
    const letters = [...name];
    return rules.findLast(({ readings }) => readings.some((tokens) => fits(tokens, letters)))?.excludes === false;
  };
}

// `**/` stands for whole folders or for none, so a glob that has it can be read in two ways.
function readingsOf(glob: string): string[][] {
  let readings: string[][] = [[]];
  for (const token of glob.match(/(?:\*\*\/)+|\\.|./gsu) ?? []) {
    const meanings = token.startsWith('**/') ? [[], ['*', '/']] : [[token]];
    readings = readings.flatMap((tokens) => meanings.map((meaning) => [...tokens, ...meaning]));
  }
  return readings;
}

/** Backs up to the last star only, so it takes at worst the product of the two lengths. */
function fits(tokens: readonly string[], letters: readonly string[]): boolean {
  let [token, letter] = [0, 0];
  let star: { token: number; letter: number } | undefined;
  while (letter < letters.length) {
    const wanted = tokens[token];
    if (wanted === '*') star = { token: ++token, letter };
    else if (wanted === '?' || wanted === letters[letter] || wanted === `\\${letters[letter]}`)
      [token, letter] = [token + 1, letter + 1];
    else if (star) [token, letter] = [star.token, ++star.letter];
    else return false;
  }
  return tokens.slice(token).every((rest) => rest === '*');
}
