import { useCallback, useEffect, useRef, useState } from "react";

const NEAR = 40;

/** Keeps a growing list scrolled to its end, until the person scrolls up. */
export function useFollowing() {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);
  const place = useRef({ following: true, top: 0, fromEnd: 0 });

  useEffect(() => {
    const box = scroller.current;
    if (!box || !content.current) return;
    const at = place.current;
    const onScroll = () => {
      const atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR;
      // Growth also moves the end away, so only a move upwards counts as leaving.
      if (atEnd || box.scrollTop < at.top) at.following = atEnd;
      at.top = box.scrollTop;
      setFollowing(at.following);
    };
    const observer = new ResizeObserver(() => {
      if (!box.clientHeight) return;
      if (at.fromEnd) box.scrollTop = box.scrollHeight - at.fromEnd;
      else if (at.following) box.scrollTop = box.scrollHeight;
      // A pane that was behind another comes back scrolled to its top.
      else if (!box.scrollTop) box.scrollTop = at.top;
      at.fromEnd = 0;
    });
    observer.observe(box);
    observer.observe(content.current);
    box.addEventListener("scroll", onScroll);
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", onScroll);
    };
  }, []);

  const follow = useCallback(() => {
    place.current.following = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);

  /** Call before adding to the top. */
  function keepPlace() {
    const box = scroller.current;
    if (box) place.current.fromEnd = box.scrollHeight - box.scrollTop;
  }

  return { scroller, content, following, follow, keepPlace };
}
