import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { percent } from "./format";
import { latentArrows, nodeHeight, nodeLabel, nodesOf, nodeWidth, type Places, type Point } from "./layout";
import { isOnPath, isStated, joins, linkName, linkOdds, rolesIn, touches } from "./links";
import { along, type Box, labelSpot, outline, type Route, routeBetween } from "./route";
import { arrowSteps, rove } from "./roving";
import type { Effect, Graph, Link, Pair, Suspect } from "./types";

/** As many links as can all carry a label and leave the picture readable. */
const mostLabelled = 40;

interface Props {
  graph: Graph;
  /** Only the nodes that have a place are drawn. */
  places: Places;
  width: number;
  links: Link[];
  suspects: Suspect[];
  /** Pairs that the user keeps apart. */
  forbidden?: Pair[];
  /** Links that glow for a moment, since an edit has changed them. */
  changed?: Link[];
  chosen: Pair | null;
  /** A column whose links stand out from the rest. */
  picked: number | null;
  effect?: Effect | null;
  /** A short note under a node, such as its tier. */
  noteOf?: (name: string) => string;
  onChoose: (pair: Pair) => void;
  onPick: (node: number, isSecond: boolean) => void;
  onMove?: (name: string, to: Point) => void;
}

/** A line of the picture. */
interface Line {
  key: string;
  from: number;
  to: number;
  kind: string;
  title: string;
  label: string;
  weight: number;
  hasHead: boolean;
  isBent?: boolean;
}

// A link keeps its key, and so the keyboard's focus, when it is turned or forbidden.
const pairKey = (a: number, b: number) => `${Math.min(a, b)}-${Math.max(a, b)}`;

function linkLine(graph: Graph, link: Link): Line {
  const trend = ["lowers", "", "raises"][link.decided ? link.sign + 1 : 1];
  const odds = { required: "required", supplied: "" }[link.basis as string] ?? percent(link.adjacent);
  return {
    key: link.lags ? `${link.from}>${link.to}` : pairKey(link.from, link.to),
    from: link.from,
    to: link.to,
    kind: `edge ${link.basis} ${trend} ${link.decided ? "" : "undecided"}`,
    title: `${linkName(graph, link)}. ${linkOdds(link)}`,
    label: link.lags ? `lag ${link.lags.join(", ")}` : odds,
    weight: isStated(link) ? 2.6 : 0.6 + 1.7 * link.adjacent ** 2,
    hasHead: link.decided,
    isBent: link.lags !== undefined,
  };
}

function linesOf({ graph, links, suspects, forbidden = [] }: Props): { choices: Line[]; hidden: Line[] } {
  const names = nodesOf(graph);
  const thin = { label: "", weight: 1.4, hasHead: false };
  const apart = forbidden.map(([from, to]) => {
    const title = `${names[from]} and ${names[to]}: a link is forbidden`;
    return { ...thin, key: pairKey(from, to), from, to, kind: "forbidden", title, label: "✕" };
  });
  const suspected = suspects.map(({ from, to, probability }) => {
    const title = `${names[from]} and ${names[to]} may share a hidden cause: ${percent(probability)}`;
    return { ...thin, key: pairKey(from, to), from, to, kind: "suspect", title, isBent: true };
  });
  const latent = latentArrows(graph).map(([from, to]) => {
    const title = `${names[from]}, a hidden cause, → ${names[to]}`;
    return { ...thin, key: pairKey(from, to), from, to, kind: "latent", title, hasHead: true };
  });
  // In a fixed order, since an element that moves in the document loses the focus.
  const choices = [...links.map((link) => linkLine(graph, link)), ...apart];
  choices.sort((a, b) => a.key.localeCompare(b.key, "en", { numeric: true }));
  return { choices, hidden: [...suspected, ...latent] };
}

/** The graph at its natural size. The links are one stop for Tab, and the nodes another. */
export function GraphView(props: Props): VNode {
  const { graph, places, width, chosen, picked, effect } = props;
  const names = nodesOf(graph);
  const { boxes, size, routeOf } = useMemo(() => geometry(nodesOf(graph), places, width), [graph, places, width]);
  const [lineStop, setLineStop] = useState("");
  const [nodeStop, setNodeStop] = useState(-1);
  const picture = useFocusKeeper();

  const lines = linesOf(props);
  const isPlaced = (line: Line) => boxes.has(line.from) && boxes.has(line.to);
  const [choices, hidden] = [lines.choices.filter(isPlaced), lines.hidden.filter(isPlaced)];
  const stop = choices.find((line) => line.key === lineStop) ?? choices.at(0);
  const isChosen = (line: Line) => chosen !== null && joins(line, chosen);
  const isDimmed = (line: Line) => picked !== null && !touches(line, picked);
  const stateOf = (line: Line) =>
    [
      line.kind,
      isChosen(line) && "chosen",
      isDimmed(line) && "dimmed",
      props.changed?.some((link) => joins(link, [line.from, line.to])) && "changed",
      isOnPath(effect, names[line.from], names[line.to]) && "on-path",
    ]
      .filter(Boolean)
      .join(" ");
  const roles = rolesIn(effect);
  const noteUnder = (node: number) => [roles.get(names[node]), props.noteOf?.(names[node])].filter(Boolean).join(", ");
  const taken = [...boxes].flatMap(([node, box]) => {
    const note = { x: box.x, y: box.y + nodeHeight / 2 + 7, width: 6 * noteUnder(node).length, height: 12 };
    return note.width > 0 ? [box, note] : [box];
  });
  const labels = choices
    .filter((line) => line.label && !isDimmed(line))
    .filter((line, _, all) => all.length <= mostLabelled || isChosen(line) || line.kind.includes("required"))
    .map((line) => ({ line, at: labelSpot(routeOf(line), 6.4 * line.label.length + 4, taken) }));

  return (
    <svg
      ref={picture}
      class="graph"
      width={size.x}
      height={size.y}
      viewBox={`0 0 ${size.x} ${size.y}`}
      role="group"
      aria-label="Causal graph"
    >
      {hidden.map((line) => (
        <g key={line.key} class={stateOf(line)}>
          <Stroke line={line} route={routeOf(line)} />
        </g>
      ))}
      <g role="group" aria-label="Links" onKeyDown={rove}>
        {choices.map((line) => (
          <g
            key={line.key}
            class={stateOf(line)}
            data-pair={pairKey(line.from, line.to)}
            role="button"
            tabindex={line === stop ? 0 : -1}
            onFocus={() => {
              setLineStop(line.key);
              props.onChoose([line.from, line.to]);
            }}
            onClick={() => props.onChoose([line.from, line.to])}
          >
            <Stroke line={line} route={routeOf(line)} />
          </g>
        ))}
      </g>
      <g class="labels" aria-hidden="true">
        {labels.map(({ line, at = isChosen(line) ? along(routeOf(line), 0.5) : undefined }) =>
          at ? (
            <text
              key={line.key}
              class={line.kind.includes("required") || line.kind === "forbidden" ? "stated" : ""}
              x={at.x}
              y={at.y + 4}
            >
              {line.label}
            </text>
          ) : null,
        )}
      </g>
      <g role="group" aria-label="Columns" onKeyDown={rove}>
        {[...boxes].map(([node, box], i) => (
          <Node
            key={names[node]}
            name={names[node]}
            box={box}
            kind={`${node >= graph.variables.length ? "hidden" : ""} ${roles.get(names[node]) ?? ""}`}
            note={noteUnder(node)}
            isPicked={node === picked}
            isStop={boxes.has(nodeStop) ? node === nodeStop : i === 0}
            room={width}
            onFocus={() => setNodeStop(node)}
            onPick={(isSecond) => props.onPick(node, isSecond)}
            onMove={props.onMove}
          />
        ))}
      </g>
    </svg>
  );
}

function geometry(names: string[], places: Places, width: number) {
  const boxes = new Map<number, Box>();
  names.forEach((name, node) => {
    const place = places.get(name);
    if (place) boxes.set(node, { ...place, width: nodeWidth(name), height: nodeHeight });
  });
  const all = [...boxes.values()];
  const size = { x: width, y: Math.max(120, ...all.map((box) => box.y + nodeHeight + 14)) };
  const routes = new Map<string, Route>();
  const routeOf = ({ from, to, isBent = false }: Line): Route => {
    // A straight link takes the same course whichever way it points.
    const isTurned = !isBent && from > to;
    const ends = isTurned ? [to, from] : [from, to];
    const key = `${ends.join()},${isBent}`;
    const [a, b] = ends.flatMap((node) => boxes.get(node) ?? []);
    const route = routes.get(key) ?? routeBetween(a, b, all, size, isBent);
    routes.set(key, route);
    return isTurned ? route.toReversed() : route;
  };
  return { boxes, size, routeOf };
}

/** Keeps the focus in the picture when the shape that has it is removed. */
function useFocusKeeper() {
  const picture = useRef<SVGSVGElement>(null);
  const hadFocus = picture.current?.contains(document.activeElement) ?? false;
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body) {
      picture.current?.querySelector<SVGElement>(".node[tabindex='0']")?.focus({ preventScroll: true });
    }
  });
  return picture;
}

function Stroke({ line, route }: { line: Line; route: Route }): VNode {
  const { path, head } = outline(route, line.hasHead ? 7 + 1.5 * line.weight : 0);
  return (
    <>
      <title>{line.title}</title>
      <path class="reach" d={path} />
      <path class="stroke" d={path} stroke-width={line.weight} />
      {line.hasHead && <polygon points={head} />}
    </>
  );
}

interface NodeProps {
  name: string;
  box: Box;
  kind: string;
  note: string;
  isPicked: boolean;
  isStop: boolean;
  room: number;
  onFocus: () => void;
  onPick: (isSecond: boolean) => void;
  onMove?: (name: string, to: Point) => void;
}

function Node({ name, box, kind, note, isPicked, isStop, room, onFocus, onPick, onMove }: NodeProps): VNode {
  const drag = useRef<{ grip: Point; hasMoved: boolean } | null>(null);
  const moveTo = (x: number, y: number) =>
    onMove?.(name, {
      x: Math.round(Math.min(Math.max(x, box.width / 2 + 2), room - box.width / 2 - 2)),
      y: Math.round(Math.max(y, nodeHeight)),
    });
  return (
    <g
      class={`node ${kind}`}
      transform={`translate(${box.x} ${box.y})`}
      role="button"
      aria-pressed={isPicked}
      tabindex={isStop ? 0 : -1}
      onFocus={onFocus}
      onPointerDown={(event) => {
        drag.current = { grip: { x: event.clientX - box.x, y: event.clientY - box.y }, hasMoved: false };
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        if (!drag.current || !onMove || event.buttons === 0) return;
        const [x, y] = [event.clientX - drag.current.grip.x, event.clientY - drag.current.grip.y];
        drag.current.hasMoved ||= Math.hypot(x - box.x, y - box.y) > 4;
        if (drag.current.hasMoved) moveTo(x, y);
      }}
      onClick={(event) => {
        if (!drag.current?.hasMoved) onPick(event.shiftKey);
        drag.current = null;
      }}
      onKeyDown={(event) => {
        const step = arrowSteps[event.key];
        if (!step || !event.shiftKey) return;
        event.preventDefault();
        moveTo(box.x + 16 * step[0], box.y + 16 * step[1]);
      }}
    >
      <title>{note ? `${name}: ${note}` : name}</title>
      <rect
        x={-box.width / 2}
        y={-box.height / 2}
        width={box.width}
        height={box.height}
        rx={kind.includes("hidden") ? 15 : 7}
      />
      <text y={5}>{nodeLabel(name)}</text>
      <text class="under" y={nodeHeight / 2 + 11}>
        {note}
      </text>
    </g>
  );
}

/** Explains the kinds of line that a picture holds. */
export function Legend({ links, hasSuspects }: { links: Link[]; hasSuspects: boolean }): VNode {
  const found = links.filter((link) => link.basis !== "required");
  const entries: [boolean, string, string][] = [
    [found.some((link) => link.decided && link.sign > 0), "edge raises", "raises"],
    [found.some((link) => link.decided && link.sign < 0), "edge lowers", "lowers"],
    [found.some((link) => link.decided && link.sign === 0), "edge", "no clear trend"],
    [found.some((link) => !link.decided), "edge undecided", "direction undecided"],
    [links.some((link) => link.basis === "required"), "edge required", "stated"],
    [links.some((link) => link.basis === "directed"), "edge directed", "found, and directed by what is stated"],
    [hasSuspects, "suspect", "may share a hidden cause"],
  ];
  const route = [2, 12, 22, 32].map((x) => ({ x, y: 7 }));
  return (
    <p class="legend note">
      {entries
        .filter(([isDrawn]) => isDrawn)
        .map(([, kind, title]) => (
          <span key={kind}>
            <svg class="key" width={34} height={14} aria-hidden="true">
              <g class={kind}>
                <Stroke
                  line={{
                    key: "",
                    from: 0,
                    to: 0,
                    kind,
                    title,
                    label: "",
                    weight: 2,
                    hasHead: !/undecided|suspect/.test(kind),
                  }}
                  route={route}
                />
              </g>
            </svg>
            {title}
          </span>
        ))}
      {links.some((link) => !isStated(link)) && <span>% is how likely a link is, not how strong.</span>}
    </p>
  );
}
