export const arrowSteps: Partial<Record<string, readonly [x: number, y: number]>> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

/** Handles keys for a group of shapes that is one stop for Tab: arrows move within it, and Enter or Space clicks. */
export function rove(event: KeyboardEvent): void {
  const group = event.currentTarget as Element;
  const items = [...group.querySelectorAll<SVGElement | HTMLElement>("[tabindex]")];
  const at = items.findIndex((item) => item === event.target);
  const step = arrowSteps[event.key];
  if (at < 0 || event.altKey || (event.shiftKey && step)) return;
  if (step) {
    items.at((at + step[0] + step[1]) % items.length)?.focus();
  } else if (event.key === "Enter" || event.key === " ") {
    items[at].dispatchEvent(new MouseEvent("click", { bubbles: true, shiftKey: event.shiftKey }));
  } else {
    return;
  }
  event.preventDefault();
}
