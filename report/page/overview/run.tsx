import type { ReactElement } from 'react';
import type { Route } from '../route.js';

export function RunView({ route }: { route: Route & { run: string } }): ReactElement {
  return <p>RunView</p>;
}
