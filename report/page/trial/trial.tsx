import type { ReactElement } from 'react';
import type { Route } from '../route.js';

export function TrialView({ route }: { route: Route & { run: string; trial: string } }): ReactElement {
  return <p>TrialView</p>;
}
