import { useEffect, useRef, type ReactElement, type ReactNode } from 'react';
import { RouteLink, type PageRoute } from '../route.js';

interface Props {
  to: PageRoute;
  isSelected: boolean;
  children: ReactNode;
}

/** A row of a list, whose detail shows beside the list. */
export function SelectableRow({ to, isSelected, children }: Props): ReactElement {
  const row = useRef<HTMLLIElement>(null);
  // A shared link may select a row that is far down the list.
  useEffect(() => {
    if (isSelected) row.current!.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);
  return (
    <li ref={row}>
      <RouteLink to={to} className="overview-choice" aria-current={isSelected}>
        {children}
      </RouteLink>
    </li>
  );
}
