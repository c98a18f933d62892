import { textOf } from './files.js';
import type { Package } from './npm-packages.js';
import { quote } from './shell.js';

/** The newest pnpm that writes each version of its lock file and runs on Node.js 20. */
const PNPM_FOR_LOCK: Record<string, string> = { '5.3': '6', '5.4': '7', '6.0': '8', '6.1': '8' };
const OWN_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepublish', 'preprepare', 'prepare', 'postprepare'];

/**
 * Takes manifests and a command, and runs it with those manifests' install scripts taken out, since they would build
 * this commit. `--ignore-scripts` would also stop those of the dependencies, and patch-package, which mends them.
 */
const WITHOUT_OWN_SCRIPTS = `
const [command, ...paths] = process.argv.slice(1);
const saved = paths.map((path) => fs.readFileSync(path, "utf8"));
const isOwn = (key, value) => ${JSON.stringify(OWN_SCRIPTS)}.includes(key) && value !== "patch-package";
paths.forEach((path, index) => {
  const manifest = JSON.parse(saved[index].trim());
  for (const [key, value] of Object.entries(manifest.scripts || {})) if (isOwn(key, value)) delete manifest.scripts[key];
  fs.writeFileSync(path, JSON.stringify(manifest));
});
process.exitCode = child_process.spawnSync(command, { shell: true, stdio: "inherit" }).status === 0 ? 0 : 1;
paths.forEach((path, index) => fs.writeFileSync(path, saved[index]));`
  .replace(/\s*\n\s*/g, ' ')
  .trim();

/** Runs the dependencies' install scripts one at a time, so that those that work still leave what they build. */
const EACH_INSTALL_SCRIPT = [
  `find . -path '*/node_modules/*' -name package.json -exec grep -lE '"(pre|post)?install" *: *"' {} + |`,
  `grep -E '/node_modules/(@[^/]+/)?[^/]+/package.json$' | while read -r manifest; do`,
  'for script in preinstall install postinstall; do',
  '(cd "${manifest%/*}" && npm run --if-present --ignore-scripts "$script" </dev/null) ||',
  '{ echo "The $script script of ${manifest%/*} failed. The tests may not need it."; break; }; done; done',
].join(' ');
const BUN_LOCK = /^bun\.lockb?$/;

/** `null` if there is nothing to fetch or to link. */
export async function installCommand(root: Package, members: Package[]): Promise<string | null> {
  const isMalformed = Object.keys(root.manifest).length === 0;
  if (root.dependencies.length === 0 && members.length === 0 && !isMalformed && !usesBun(root)) return null;
  const install = await plainInstall(root);
  const building = [root, ...members].filter(({ scripts }) => OWN_SCRIPTS.some((name) => scripts.has(name)));
  if (building.length === 0) return install;
  const manifests = building.map(({ folder }) => quote(`./${folder && `${folder}/`}package.json`));
  return ['node -e', quote(WITHOUT_OWN_SCRIPTS), quote(install), ...manifests].join(' ');
}

export function managerOf({ manifest, files: { paths } }: Package): { manager: string; version?: string } {
  const declared = typeof manifest.packageManager === 'string' ? manifest.packageManager : '';
  const [, manager, version] = /^(npm|yarn|pnpm)@(\d+\.\d+\.\d+)/.exec(declared) ?? [];
  if (manager) return { manager, version };
  if (paths.includes('pnpm-lock.yaml') || paths.includes('pnpm-workspace.yaml')) return { manager: 'pnpm' };
  return { manager: paths.includes('yarn.lock') && !paths.includes('package-lock.json') ? 'yarn' : 'npm' };
}

/** Falls back on an install without scripts, since the tests may not need what a failing one would download or build. */
async function plainInstall(root: Package): Promise<string> {
  const { fetch, installs, noScripts } = await installerOf(root);
  const patches = root.scripts.get('postinstall') === 'patch-package' ? ['npm run postinstall'] : [];
  const withoutScripts = [`{ ${installs.map((install) => `${install} ${noScripts}`).join(' || ')}; }`, ...patches];
  const install = `${installs.join(' || ')} || { ${withoutScripts.join(' && ')} && ${EACH_INSTALL_SCRIPT}; }`;
  if (fetch.length === 0) return install;
  return `npm install --global --prefix "$HOME/.local" ${fetch.join(' ')} && export PATH="$HOME/.local/bin:$PATH" && { ${install}; }`;
}

/** A lock file that has fallen behind its manifest is common in a history, and does not stop any of these. */
async function installerOf(root: Package): Promise<{ fetch: string[]; installs: string[]; noScripts: string }> {
  const { files } = root;
  const { manager, version } = managerOf(root);
  const noScripts = '--ignore-scripts';
  const bun = usesBun(root) ? ['bun'] : [];

  if (manager === 'pnpm') {
    const lock = /^lockfileVersion: '?(\d\.\d)/.exec(await textOf(files, 'pnpm-lock.yaml'))?.[1] ?? '';
    const fetch = [`pnpm@${version ?? PNPM_FOR_LOCK[lock] ?? '9'}`, ...bun];
    return { fetch, installs: ['pnpm install --no-frozen-lockfile'], noScripts };
  }
  if (manager === 'yarn') {
    const isClassic = version?.startsWith('1.') ?? !(await textOf(files, 'yarn.lock')).includes('__metadata:');
    if (isClassic)
      return {
        fetch: ['yarn@1', ...bun],
        installs: ['yarn install --pure-lockfile --ignore-engines --non-interactive'],
        noScripts,
      };
    return {
      fetch: [`@yarnpkg/cli-dist@${version?.split('.')[0] ?? '4'}`, ...bun],
      installs: ['YARN_NODE_LINKER=node-modules YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install'],
      noScripts: '--mode=skip-build',
    };
  }
  if (files.paths.some((path) => BUN_LOCK.test(path)) && !files.paths.includes('package-lock.json'))
    return { fetch: bun, installs: ['bun install --no-save'], noScripts };
  const install = 'npm install --no-save --no-audit --no-fund';
  return { fetch: bun, installs: [install, `${install} --legacy-peer-deps`], noScripts };
}

function usesBun({ files, scripts }: Package): boolean {
  const isCalled = ['test', 'build'].some((name) => /\bbunx? /.test(scripts.get(name) ?? ''));
  return isCalled || files.paths.some((path) => BUN_LOCK.test(path));
}
