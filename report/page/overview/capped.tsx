import { useState, type ReactElement, type ReactNode } from 'react';

interface Props<Item> {
  items: readonly Item[];
  most: number;
  children: (item: Item, position: number) => ReactNode;
}

/** The start of a list that may be very long, and a button for the rest. */
export function Capped<Item>({ items, most, children }: Props<Item>): ReactElement {
  const [isWhole, setIsWhole] = useState(false);
  return (
    <>
      {(isWhole ? items : items.slice(0, most)).map(children)}
      {items.length > most && (
        <button className="overview-more" aria-expanded={isWhole} onClick={() => setIsWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show ${(items.length - most).toLocaleString('en-US')} more`}
        </button>
      )}
    </>
  );
}
