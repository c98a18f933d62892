import type { ReactElement } from 'react';
import type { Route } from '../route.js';

export function JudgingView({ route }: { route: Route & { run: string } }): ReactElement {
  return <p>JudgingView</p>;
}
