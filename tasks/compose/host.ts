import type { InputError } from '../../dags/input-error.js';
import type { Setting } from './setting.js';
import { quote } from '../wording.js';

/** What each of these keys asks for, whatever its value. */
const SERVICE_KEYS = {
  privileged: 'privileged mode',
  devices: "the host's devices",
  device_cgroup_rules: "the host's devices",
  gpus: "the host's devices",
  use_api_socket: 'the Docker socket',
  volumes_from: "another container's volumes",
  external_links: "the host's other containers",
  cgroup_parent: "one of the host's control groups",
  provider: 'a program on the host',
  extends: 'settings from elsewhere',
};
const BUILD_KEYS = {
  privileged: 'privileged mode',
  entitlements: 'privileged mode',
  ssh: "the host's SSH keys",
  secrets: 'secrets in a build',
  additional_contexts: 'files from outside its context',
};
const NAMESPACES = ['network_mode', 'pid', 'ipc', 'uts', 'userns_mode', 'cgroup'];
/** Docker's usual ones, and those that act on the container's own network alone. */
const HARMLESS_CAPABILITIES = new Set([
  ...['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID'],
  ...['SYS_CHROOT', 'NET_ADMIN', 'NET_BIND_SERVICE', 'NET_BROADCAST', 'NET_RAW'],
]);

export function refusal(setting: Setting, what: string): InputError {
  return setting.error(`it asks for ${what}, which a task may not have. Remove it.`);
}

/** Throws if the file's top-level keys ask for anything of the host's. */
export function refuseHostInFile(file: Setting): void {
  refuseKeys(file, { include: 'other compose files' });
  for (const [, volume] of file.at('volumes').entries()) {
    refuseKeys(volume, { driver_opts: "the host's files or devices", external: "one of the host's volumes" });
  }
  for (const [, network] of file.at('networks').entries()) {
    refuseKeys(network, { external: "one of the host's networks" });
    const driver = network.at('driver');
    if (/^(host|macvlan|ipvlan)$/i.test(driver.text() ?? '')) throw refusal(driver, "the host's network");
  }
  for (const [, secret] of [...file.at('secrets').entries(), ...file.at('configs').entries()]) {
    refuseKeys(secret, { environment: "a variable of the host's", external: "a secret of the host's" });
  }
}

export function refuseHostInService(service: Setting): void {
  refuseKeys(service, SERVICE_KEYS);
  refuseKeys(service.at('deploy', 'resources', 'reservations'), { devices: SERVICE_KEYS.devices });
  const build = service.at('build');
  if (build.isMapping) refuseKeys(build, BUILD_KEYS);
  const namespaces = [...NAMESPACES.map((key) => service.at(key)), ...(build.isMapping ? [build.at('network')] : [])];
  for (const namespace of namespaces) {
    const owner = namespace.text()?.trim().toLowerCase() ?? '';
    if (owner === 'host') throw refusal(namespace, 'a host namespace');
    if (/^(container|service):/.test(owner)) throw refusal(namespace, "another container's namespace");
  }
  for (const option of service.at('security_opt').items()) {
    if (/unconfined|disable/i.test(option.text() ?? '')) throw refusal(option, 'a container without confinement');
  }
}

export function readCapabilities(service: Setting): string[] {
  return service
    .at('cap_add')
    .items()
    .map((item) => {
      const name = (item.text() ?? '').trim().toUpperCase().replace(/^CAP_/, '');
      if (!HARMLESS_CAPABILITIES.has(name)) throw refusal(item, `the capability ${quote(name)}`);
      return name;
    });
}

function refuseKeys(parent: Setting, keys: Record<string, string>): void {
  for (const [key, what] of Object.entries(keys)) if (parent.at(key).isOn) throw refusal(parent.at(key), what);
}
