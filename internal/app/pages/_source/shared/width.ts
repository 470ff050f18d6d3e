import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Follows an element's width, so that a picture is drawn to fit it rather than scaled, and its text keeps its size. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measured = element.current;
    if (!measured) return;
    const measure = () => setWidth((before) => measured.clientWidth || before);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    measure();
    observer.observe(measured);
    return () => observer.disconnect();
  }, []);
  return [element, width];
}
