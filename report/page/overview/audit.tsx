import type { ReactElement } from 'react';
import type { Route } from '../route.js';

export function AuditView({ route }: { route: Route & { run: string } }): ReactElement {
  return <p>AuditView</p>;
}
