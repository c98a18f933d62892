import { useEffect, useRef, type ReactElement, type ReactNode } from 'react';
import { Link, type Route } from '../route.js';

interface Props {
  to: Route;
  isSelected: boolean;
  children: ReactNode;
}

/** A row of a list, whose detail shows beside the list. */
export function Choice({ to, isSelected, children }: Props): ReactElement {
  const row = useRef<HTMLLIElement>(null);
  // A shared link may select a row that is far down the list.
  useEffect(() => {
    if (isSelected) row.current!.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);
  return (
    <li ref={row}>
      <Link to={to} className="overview-choice" aria-current={isSelected}>
        {children}
      </Link>
    </li>
  );
}
