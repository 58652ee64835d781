import { type FocusEvent, useEffect, useRef } from 'react';

export interface RegionProps {
  tabIndex: number;
  onFocus: (event: FocusEvent<HTMLElement>) => void;
}

/**
 * For regions whose buttons go once they have done their work. Given these props, each takes the focus
 * that such a button drops, so that the keyboard goes on from there and not from the top of the page.
 */
export function useFocusNearby(): RegionProps {
  const last = useRef<{ region: HTMLElement; control: HTMLElement }>(null);
  useEffect(() => {
    if (last.current?.control.isConnected !== false) return;
    // A dialog that closes gives the focus back a moment later, if it can.
    const timer = setTimeout(() => document.activeElement === document.body && last.current?.region.focus());
    return () => clearTimeout(timer);
  });
  return {
    tabIndex: -1,
    onFocus({ currentTarget: region, target: control }) {
      if (region.contains(control)) last.current = { region, control };
    },
  };
}
