import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactElement, type ReactNode } from 'react';

interface Props<Item> {
  items: readonly Item[];
  label: string;
  className: string;
  /** A guess, in pixels. Rows are measured once they are drawn. */
  rowHeight: number;
  /** The position of an item to bring into view. */
  shown?: number;
  children: (item: Item, position: number) => ReactNode;
}

/** Draws only the rows near the view, so thousands cost no more than a few. */
export function VirtualList<Item>({ items, label, className, rowHeight, shown, children }: Props<Item>): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => box.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  // A link opens with its row in the middle. After that, the list moves no more than it must.
  const align = useRef<'center' | 'auto'>('center');
  useEffect(() => {
    if (shown !== undefined && shown >= 0) rows.scrollToIndex(shown, { align: align.current });
    align.current = 'auto';
  }, [rows, shown]);
  return (
    <div ref={box} className={`virtual-list ${className}`} tabIndex={0} role="region" aria-label={label}>
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <div key={index} data-index={index} ref={rows.measureElement} style={{ top: start }}>
            {children(items[index]!, index)}
          </div>
        ))}
      </div>
    </div>
  );
}
