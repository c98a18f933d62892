import { CARVED_TAG, type Task } from '../../tasks/task.js';
import { listed } from '../../traces/printable.js';
import type { TrialSettings } from '../../traces/settings.js';

/**
 * Warns if the agent of a carved task could download the finished library. Any host may be a registry's mirror, a
 * proxy or a code host, so every allowed one is named. A model needs none, since the gateway serves it.
 */
export function downloadWarnings(
  tasks: ReadonlyMap<Pick<Task, 'id' | 'tags'>, Pick<TrialSettings, 'network' | 'allowHosts'>>,
): string[] {
  const carved = [...tasks].filter(([{ tags }]) => tags.includes(CARVED_TAG));
  const open = carved.filter(([, { network }]) => network === 'open').map(([{ id }]) => id);
  const allowed = carved.filter(([, { network, allowHosts }]) => network !== 'open' && allowHosts.length > 0);
  const hosts = [...new Set(allowed.flatMap(([, { allowHosts }]) => allowHosts))];
  const risk = (ids: string[]): string =>
    `download the answer to ${listed(ids)}: a carved task's library may be public. Leave the flag out for a score that you publish.`;
  return [
    ...(open.length > 0 ? [`--network open lets the agent ${risk(open)}`] : []),
    ...(hosts.length > 0
      ? [
          `--allow-host ${listed(hosts)}: through a registry, a mirror, the Go proxy or a code host, the agent can ${risk(allowed.map(([{ id }]) => id))}`,
        ]
      : []),
  ];
}
