import { type ComponentProps, type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

const AT_END_PX = 2;
const NEAR_END_PX = 48;

interface FollowEnd {
  /** The user has left the end far enough to want a way back. */
  away: boolean;
  toEnd: () => void;
  letGo: () => void;
  scrollerProps: ComponentProps<'div'>;
}

/** Keeps a scroller at its end as its content grows, until the user turns to something else in it. */
export function useFollowEnd(scroller: RefObject<HTMLElement | null>): FollowEnd {
  const following = useRef(true);
  const last = useRef({ top: 0, range: 0 });
  const [away, setAway] = useState(false);

  const toEnd = useCallback(() => {
    following.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    setAway(false);
  }, [scroller]);
  const letGo = (): void => void (following.current = false);

  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    const observer = new ResizeObserver(() => {
      // While everything fits, there is no other place that the user could have turned to.
      if (following.current || element.scrollHeight <= element.clientHeight) toEnd();
      else setAway(element.scrollHeight - element.clientHeight - element.scrollTop > NEAR_END_PX);
    });
    for (const each of [element, ...element.children]) observer.observe(each);
    return () => observer.disconnect();
  }, [scroller, toEnd]);

  return {
    away,
    toEnd,
    letGo,
    scrollerProps: {
      onScroll({ currentTarget: { scrollTop: top, scrollHeight, clientHeight } }) {
        const range = scrollHeight - clientHeight;
        // A move that comes with a change of size is the layout's doing, not the user's.
        const upward = top < last.current.top && range === last.current.range;
        if (upward) letGo();
        else if (range - top < AT_END_PX) following.current = true;
        last.current = { top, range };
        setAway(!following.current && range - top > NEAR_END_PX);
      },
      onWheel({ deltaY, currentTarget }) {
        if (deltaY < 0 && currentTarget.scrollTop > 0) letGo();
      },
      onClickCapture({ target }) {
        // What was just opened must not be pushed out of view by its own growth.
        if ((target as Element).closest('[aria-expanded=false]')) letGo();
      },
    },
  };
}
