import { useEffect, useRef, type RefObject } from 'react';

/** A detail that starts below this share of the window's height is easy to miss. */
const LOWEST = 0.7;

/**
 * Scrolls to the detail of what was just selected, which on a narrow screen lies far from its link.
 * With `onlyDown`, a detail that the reader has scrolled past stays where it is.
 */
export function useReveal<Box extends HTMLElement>(
  selection: string | undefined,
  { onlyDown = false } = {},
): RefObject<Box | null> {
  const detail = useRef<Box>(null);
  useEffect(() => {
    if (selection === undefined) return;
    const reveal = (): void => {
      const top = detail.current?.getBoundingClientRect().top ?? 0;
      if (top > innerHeight * LOWEST || (top < 0 && !onlyDown)) detail.current?.scrollIntoView();
    };
    // A link to what is selected already changes no address.
    const onClick = ({ target }: MouseEvent): void => {
      if ((target as Element).closest('a')?.href === location.href) reveal();
    };
    // A list above it gets its height only once it is drawn.
    const frame = requestAnimationFrame(reveal);
    addEventListener('click', onClick);
    return () => {
      cancelAnimationFrame(frame);
      removeEventListener('click', onClick);
    };
  }, [selection, onlyDown]);
  return detail;
}
