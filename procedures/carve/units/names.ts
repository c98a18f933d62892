import { posix } from 'node:path';
import { groupBy, sumBy } from '../../../dags/collections.js';
import { shortName, type Piece } from '../cutting/cut.js';
import { sizeOf } from './merge.js';

const MAX_LENGTH = 48;
/** The unit that has one of these goes by its class's name alone. */
const CONSTRUCTORS = ['__init__', 'constructor'];

/** An id for each unit, from its functions' names. Where two would be the same, both also name their modules. */
export function unitIds(units: readonly (readonly Piece[])[]): string[] {
  const plain = units.map(titleOf);
  const taken = new Set<string>();
  return units.map((pieces, at) => {
    const title = plain[at] ?? '';
    const module = kebab(moduleOf(pieces[0]?.path ?? ''));
    const isShared = plain.indexOf(title) !== plain.lastIndexOf(title);
    const stem = (isShared && !title.startsWith(module) ? `${module}-${title}` : title) || module || 'unit';
    let id = stem;
    for (let nth = 2; taken.has(id); nth++) id = `${stem}-${nth}`;
    taken.add(id);
    return id;
  });
}

/** The largest class's name with its methods', or the largest functions' names. Public names come first. */
function titleOf(pieces: readonly Piece[]): string {
  const isPublic = (piece: Piece): boolean => !/^(#|_(?!_\w+__$))/.test(shortName(piece));
  const weight = (piece: Piece): number => sizeOf(piece) * (isPublic(piece) ? 100 : 1);
  const owners = [...groupBy(pieces, ({ name }) => name.replace(/\.?[^.]*$/, ''))];
  const [owner, members] = owners.reduce((best, next) =>
    sumBy(next[1], weight) > sumBy(best[1], weight) ? next : best,
  );
  if (owner && members.some((piece) => CONSTRUCTORS.includes(shortName(piece))))
    return kebab(owner).slice(0, MAX_LENGTH);
  const ranked = members.toSorted((a, b) => weight(b) - weight(a));
  const named = ranked.some(isPublic) ? ranked.filter(isPublic) : ranked;
  const [first = '', second] = new Set(named.map((piece) => kebab(shortName(piece))));
  const one = [kebab(owner), first].filter(Boolean).join('-').slice(0, MAX_LENGTH);
  const both = `${one}-and-${second}`;
  return second && both.length <= MAX_LENGTH ? both : one;
}

function moduleOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return /^(index|__init__)$/.test(name) && dir ? posix.basename(dir) : name;
}

function kebab(name: string): string {
  const spaced = name.replace(/(\p{Ll}|\p{N})(\p{Lu})/gu, '$1 $2').replace(/(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1 $2');
  return (spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('-');
}
