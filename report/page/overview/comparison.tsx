import type { ReactElement } from 'react';
import type { Route } from '../route.js';

export function ComparisonView(): ReactElement {
  return <p>ComparisonView</p>;
}
