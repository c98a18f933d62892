import { realpath } from 'node:fs/promises';
import { posix, relative, resolve } from 'node:path';
import { isWithin } from '../../store/paths.js';
import { refusal } from './host.js';
import type { Setting } from './setting.js';
import type { Asset } from '../task.js';
import { quote } from '../wording.js';

const VOLUME_NAME = /^\w[\w.-]*$/;
const SECRET_FOLDERS = { secrets: '/run/secrets', configs: '/' };

/** The host paths that a compose file names, none of which may leave the task. */
export class ComposePaths {
  /** Both folders are real paths. */
  constructor(
    private readonly taskFolder: string,
    private readonly composeFolder: string,
    private readonly logFolders: readonly string[],
  ) {}

  /** The real path; `null` if nothing is there. */
  async find(setting: Setting, typed: string, from = this.composeFolder): Promise<string | null> {
    const path = resolve(from, typed);
    if (/^~|:\/\/|^git@/.test(typed) || !isWithin(path, this.taskFolder)) {
      throw refusal(setting, `${quote(typed)}, a path outside the task folder`);
    }
    const real = await realpath(path).catch(() => null);
    if (real === null || isWithin(real, this.taskFolder)) return real;
    throw refusal(setting, `${quote(typed)}, a symbolic link that leaves the task folder`);
  }

  async require(setting: Setting, typed: string, from?: string): Promise<string> {
    const path = await this.find(setting, typed, from);
    if (path === null) throw setting.error(`there is no ${quote(typed)} in the task. Check the path.`);
    return path;
  }

  /** The task's files that a service mounts. Named volumes and the log folders hold nothing of the task's. */
  async bindsOf(service: Setting): Promise<Asset[]> {
    const binds: Asset[] = [];
    for (const volume of service.at('volumes').items()) {
      const { source, target, isBind } = readVolume(volume);
      if (/docker\.sock/i.test(source + target)) throw refusal(volume, 'the Docker socket');
      if (!isBind || this.logFolders.includes(posix.normalize(source))) continue;
      if (source === '') throw refusal(volume, "a host folder that a variable of the host's names");
      if (!target.startsWith('/')) throw volume.error('the target must be an absolute path.');
      const path = await this.find(volume, source);
      if (path !== null) binds.push(this.asset(path, target));
    }
    return binds;
  }

  /** Secrets and configs are binds by another name. Every file is checked, whether or not a service uses it. */
  async secretsOf(service: Setting, file: Setting): Promise<Asset[]> {
    const binds: Asset[] = [];
    for (const [kind, folder] of Object.entries(SECRET_FOLDERS)) {
      const paths = new Map<string, string>();
      for (const [name, secret] of file.at(kind).entries()) {
        const typed = secret.at('file').text();
        if (typed !== null) paths.set(name, await this.require(secret.at('file'), typed));
      }
      for (const use of service.at(kind).items()) {
        const name = (use.isText ? use : use.at('source')).text() ?? '';
        const path = paths.get(name);
        if (!path) throw use.error(`${quote(name)} names no file. Give it one under the top-level "${kind}".`);
        binds.push(this.asset(path, posix.resolve(folder, (use.isText ? null : use.at('target').text()) ?? name)));
      }
    }
    return binds;
  }

  private asset(path: string, target: string): Asset {
    return { source: relative(this.taskFolder, path) || '.', target: posix.resolve(target) };
  }
}

function readVolume(volume: Setting): { source: string; target: string; isBind: boolean } {
  if (volume.isText) {
    const [source = '', target] = volume.exactText()!.split(':');
    return { source, target: target ?? '', isBind: target !== undefined && !VOLUME_NAME.test(source) };
  }
  const source = volume.at('source').text() ?? '';
  const isBind = volume.at('type').text()?.toLowerCase() === 'bind' || (source !== '' && !VOLUME_NAME.test(source));
  return { source, target: volume.at('target').text() ?? '', isBind };
}
