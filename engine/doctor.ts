import { statfsSync } from 'node:fs';
import { execa } from 'execa';
import { describeProviders } from '../sandbox/gateway/upstreams.js';
import { SANDBOXES } from '../sandbox/providers.js';
import type { SandboxProvider } from '../sandbox/sandbox.js';
import { cacheFolder } from '../sandbox/cache.js';
import { findTemporal } from './temporal/install.js';

/** As `engines` has it, in package.json. */
const OLDEST_NODE = '20.19';
const LOW_DISK_GIB = 2;

interface Check {
  name: string;
  ok: boolean;
  /** Whether no run can start without it. */
  required: boolean;
  detail: string;
}

export async function examineMachine(): Promise<Check[]> {
  const programs = await Promise.all([git(), temporal(), ...SANDBOXES.map(sandbox)]);
  return [node(), ...programs, ...providers(), disk()];
}

function node(): Check {
  const ok = process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0;
  return {
    name: 'node',
    ok,
    required: true,
    detail: ok ? process.version : `${process.version} is too old: install Node ${OLDEST_NODE} or later`,
  };
}

async function git(): Promise<Check> {
  const version = await versionOf('git');
  return { name: 'git', ok: version !== null, required: true, detail: version ?? 'not on PATH: install git' };
}

async function temporal(): Promise<Check> {
  const program = findTemporal();
  if (!program) {
    return {
      name: 'temporal',
      ok: false,
      required: false,
      detail: `not found; the first run installs it in ${cacheFolder()}`,
    };
  }
  const version = await versionOf(program);
  return {
    name: 'temporal',
    ok: version !== null,
    required: true,
    detail: `${program}: ${version ?? 'it does not run; replace it'}`,
  };
}

async function sandbox(provider: SandboxProvider): Promise<Check> {
  const fault = await provider.probe();
  const detail = fault ?? (provider.isolates ? 'ready' : 'ready, but it isolates nothing');
  return { name: `sandbox ${provider.name}`, ok: fault === null, required: false, detail };
}

function providers(): Check[] {
  return describeProviders(process.env).map(({ provider, ...check }) => ({
    name: `provider ${provider}`,
    required: false,
    ...check,
  }));
}

function disk(): Check {
  const { bavail, bsize } = statfsSync('.');
  const freeGib = (bavail * bsize) / 2 ** 30;
  return { name: 'disk', ok: freeGib >= LOW_DISK_GIB, required: false, detail: `${freeGib.toFixed(1)} GiB free here` };
}

async function versionOf(program: string): Promise<string | null> {
  const { failed, stdout } = await execa(program, ['--version'], { reject: false, timeout: 20_000 });
  return failed ? null : stdout.trim();
}
