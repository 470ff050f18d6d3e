// What an edit did to the graph.
import { useRef } from "preact/hooks";
import { linkName } from "../shared/links";
import type { Graph, Link } from "../shared/types";

export interface Changes {
  /** The links that are new, or point another way than they did. */
  links: Link[];
  /** Words what the data made of the edit, without the links that the user stated. */
  texts: string[];
}

function byPair(graph: Graph): Map<string, Link> {
  const keyOf = (link: Link) => {
    const ends = [graph.variables[link.from], graph.variables[link.to]];
    return JSON.stringify(link.lags ? [...ends, "lagged"] : ends.sort());
  };
  return new Map(graph.links.map((link) => [keyOf(link), link]));
}

function compare(before: Graph, after: Graph): Changes {
  const [old, now] = [byPair(before), byPair(after)];
  const changes: Changes = { links: [], texts: [] };
  for (const [key, link] of now) {
    const was = old.get(key);
    const isSame = was && (link.decided ? linkName(before, was) === linkName(after, link) : !was.decided);
    if (isSame) continue;
    changes.links.push(link);
    if (link.basis !== "required") changes.texts.push(`${was ? "now" : "new"} ${linkName(after, link)}`);
  }
  for (const [key, link] of old) {
    if (!now.has(key)) changes.texts.push(`gone ${linkName(before, link)}`);
  }
  return changes;
}

/** Compares each graph with the one before it. The first has nothing to be compared with. */
export function useChanges(graph: Graph): Changes | undefined {
  const seen = useRef<{ graph: Graph; changes?: Changes }>({ graph });
  if (seen.current.graph !== graph) seen.current = { graph, changes: compare(seen.current.graph, graph) };
  return seen.current.changes;
}
