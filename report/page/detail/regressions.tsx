import type { ReactElement } from 'react';
import type { Route } from '../route.js';

export function RegressionsView({ route }: { route: Route & { run: string; trial: string } }): ReactElement {
  return <p>RegressionsView</p>;
}
