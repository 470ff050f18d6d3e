// Keeps nodes where they are while the graph around them changes.
import { useEffect, useMemo, useRef } from "preact/hooks";
import { arrange, complete, fit, latentArrows, nodesOf, type Places, type Point } from "../shared/layout";
import type { Graph, Pair } from "../shared/types";
import type { Bench, Focus } from "./bench";

function neighbourhood(graph: Graph, { name, steps }: Focus): Set<number> {
  const arrows = [...latentArrows(graph), ...graph.links.map((link): Pair => [link.from, link.to])];
  const reached = new Set([graph.variables.indexOf(name)]);
  for (let step = 0; step < steps; step++) {
    const next = arrows.filter((ends) => ends.some((node) => reached.has(node))).flat();
    for (const node of next) reached.add(node);
  }
  return reached;
}

interface Placing {
  places: Places;
  /** Both are absent in a focused view, whose places are not the work's. */
  move?: (name: string, to: Point) => void;
  tidy?: () => void;
}

export function usePlaces(bench: Bench, graph: Graph, width: number): Placing {
  const { focus, work } = bench;
  const store = (places: Places) => bench.set({ places: [...places].map(([name, { x, y }]) => ({ name, x, y })) });
  const whole = useMemo(
    () => complete(graph, new Map(work.places?.map(({ name, x, y }) => [name, { x, y }])), width),
    [graph, work.places, width],
  );
  const isComplete = nodesOf(graph).every((name) => work.places?.some((place) => place.name === name));
  useEffect(() => {
    if (!isComplete && bench.graph.isCurrent) store(whole);
  }, [isComplete, whole, bench.graph.isCurrent]);
  const fitted = useMemo(() => fit(whole, width), [whole, width]);

  // Within one focus, too, a node stays once it is drawn.
  const part = useRef<{ focus: Focus; width: number; places: Places } | null>(null);
  const focused = useMemo(() => {
    if (!focus) return null;
    const kept: Places =
      part.current?.focus === focus && part.current.width === width ? part.current.places : new Map();
    const near = neighbourhood(graph, focus);
    const places = complete(graph, kept, width, (node) => near.has(node));
    part.current = { focus, width, places };
    return places;
  }, [graph, focus, width]);

  if (focused) return { places: focused };
  return {
    places: fitted,
    move: (name, to) => store(new Map(fitted).set(name, to)),
    tidy: () => store(arrange(graph, width)),
  };
}
