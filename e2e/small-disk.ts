import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { needs } from './needs.js';
import { scratch } from './scratch.js';

/** A new folder on a disk of its own. The options are those of tmpfs, such as `size=64m`. */
export async function smallDisk(context, options: string) {
  const folder = scratch();
  needs(context, 'the right to mount', 'unshare --mount true');
  await execa`mount -t tmpfs -o ${options} tmpfs ${folder}`;
  onTestFinished(() => execa`umount -l ${folder}`);
  return folder;
}
