import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../store/paths.js';
import type { Places } from './sandbox.js';

/** What a sandbox without an image borrows from the host: its compilers and runtimes, and none of its secrets. */

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/opt', '/nix/store'];

const SYSTEM_SETTINGS =
  /^(alternatives|ca-certificates|crypto-policies|fonts|java|ld\.so|localtime|maven|mime\.types|nsswitch|os-release|perl|protocols|python|R$|services|terminfo|timezone)/;
const CERTIFICATES = ['ssl/certs', 'ssl/cert.pem', 'ssl/openssl.cnf', 'pki/ca-trust', 'pki/java', 'pki/tls/certs'];

/** Version managers, whose programs need the whole of this folder. */
const MANAGERS = [
  ...['.pyenv', '.nvm', '.rustup', '.sdkman', '.asdf', '.rbenv', '.volta', '.ghcup', '.local/pipx'],
  ...['mise', 'fnm', 'uv/python', 'uv/tools', 'pipx'].map((name) => `.local/share/${name}`),
];
/** Managers that look under the home folder unless they are told otherwise. */
const MANAGER_VARIABLES = {
  PYENV_ROOT: '.pyenv',
  RUSTUP_HOME: '.rustup',
  RBENV_ROOT: '.rbenv',
  ASDF_DATA_DIR: '.asdf',
  VOLTA_HOME: '.volta',
};
const TOOLCHAIN_VARIABLES = ['JAVA_HOME', 'GOROOT', 'PYENV_VERSION', 'RUSTUP_TOOLCHAIN', 'SDKROOT', 'DEVELOPER_DIR'];
/** A folder with one of these beside its `bin` is an installation, rather than someone's project. */
const INSTALLATION_MARKS = ['pyvenv.cfg', 'conda-meta', 'include/node', 'lib/jvm.cfg', 'pkg/tool', 'Cellar', 'libexec'];

const TRUST_VARIABLES = [
  ...['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'REQUESTS_CA_BUNDLE'],
  ...['CURL_CA_BUNDLE', 'PIP_CERT', 'GIT_SSL_CAINFO', 'CARGO_HTTP_CAINFO'],
];
const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);

/** The whole environment of a command. Tools that install for one user do so under the sandbox's home. */
export function toolchainEnv({ home, tmp }: Places, network: boolean): Record<string, string> {
  return {
    ...fromHost([...TOOLCHAIN_VARIABLES, ...(network ? [...TRUST_VARIABLES, ...PROXY_VARIABLES] : [])]),
    ...managerEnv(),
    PATH: [...['.local', '.cargo', 'go'].map((prefix) => join(home, prefix, 'bin')), ...searchPath()].join(delimiter),
    HOME: home,
    TMPDIR: tmp,
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    NPM_CONFIG_PREFIX: join(home, '.local'),
  };
}

/** The host paths that those toolchains need, beside the system folders. */
export function toolchainPaths(network: boolean): string[] {
  const settings = [...readdirSync('/etc').filter((name) => SYSTEM_SETTINGS.test(name)), ...CERTIFICATES];
  if (network) settings.push('resolv.conf', 'hosts', 'gai.conf', 'pip.conf');
  const paths = [
    ...settings.map((name) => join('/etc', name)),
    ...MANAGERS.map((name) => join(homedir(), name)),
    ...Object.values({ ...managerEnv(), ...fromHost(['JAVA_HOME', 'GOROOT', ...(network ? TRUST_VARIABLES : [])]) }),
    ...searchPath().map(installationOf),
  ];
  const usable = [...new Set(paths)].filter(
    (path) => isAbsolute(path) && existsSync(path) && !isWithin(homedir(), path),
  );
  return usable.filter(
    (path) =>
      !SYSTEM_FOLDERS.some((other) => isWithin(path, other)) &&
      !usable.some((other) => other !== path && isWithin(path, other)),
  );
}

/** The host's, less what `npm run` and `npx` add to it: those belong to the user's project, not to the machine. */
function searchPath(): string[] {
  const folders = [...(process.env.PATH ?? '').split(delimiter), dirname(process.execPath), '/usr/bin', '/bin'];
  const absolute = folders.filter((folder) => isAbsolute(folder) && !folder.includes('/node_modules/'));
  return [...new Set(absolute.map((folder) => resolve(folder)))];
}

function installationOf(folder: string): string {
  const parent = dirname(folder);
  const shared = parent === join(homedir(), '.local') || isWithin(homedir(), parent);
  const installed = basename(folder) === 'bin' && INSTALLATION_MARKS.some((mark) => existsSync(join(parent, mark)));
  return installed && !shared ? parent : folder;
}

function managerEnv(): Record<string, string> {
  const homes = Object.entries(MANAGER_VARIABLES).map(
    ([name, folder]) => [name, process.env[name] ?? join(homedir(), folder)] as const,
  );
  return Object.fromEntries(homes.filter(([, folder]) => existsSync(folder)));
}

function fromHost(names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}
