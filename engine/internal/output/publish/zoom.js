// Zooming, and the two ways back: "Zoom out", and the browser's history.

/** @typedef {Span & {cursor: number}} Place A zoom, with the cursor as a position in boxes. */

/**
 * The places from which the reader zoomed in to here, widest first.
 * @type {Place[]}
 */
let trail = [];

/** @returns {Place} */
const here = () => ({ left: zoom.left, width: zoom.width, cursor: cursor.index });

/**
 * go zooms to a span with the cursor on a box. Back undoes each zoom, except that a run of
 * steps from match to match, or from box to box, counts as one.
 * @param {Span} span
 * @param {Box} box
 * @param {"zoom" | "step" | "link"} how A link also leaves its table, to which Back returns.
 */
function go(span, box, how) {
  const from = { ...history.state, place: here(), trail };
  const isSame = covers(zoom, span) && covers(span, zoom);
  trail = [...trail, from.place].filter(place => covers(place, span) && !covers(span, place));
  zoom = span;
  moveTo(box);
  const to = { place: here(), trail, how };
  if (how === "link" || (!isSame && (how === "zoom" || from.how !== "step"))) {
    history.replaceState(from, "");
    history.pushState(to, "");
  } else if (!isSame) {
    history.replaceState(to, "");
  }
  reveal();
}

/** reveal scrolls the page, if it must, to show the cursor and its figures. */
function reveal() {
  const mark = flame.querySelector(".cursor") || pane;
  const isOutside = figures.getBoundingClientRect().top < 0 || mark.getBoundingClientRect().bottom > innerHeight;
  if (isOutside) stage.scrollIntoView({ block: "nearest" });
}

window.onpopstate = ({ state }) => {
  if (!state) return;
  ({ place: zoom, trail } = state);
  moveTo(boxes[state.place.cursor] || root);
};

/** @param {Box} box */
function zoomTo(box) {
  go(box, box, "zoom");
}

/** zoomOut undoes the last zoom in. */
function zoomOut() {
  const place = trail.at(-1) || { ...root, cursor: 0 };
  go(place, boxes[place.cursor] || root, "zoom");
}

/**
 * visit zooms just enough for a box to be read.
 * @param {Box} box
 * @param {"step" | "link"} how
 */
function visit(box, how) {
  const readable = within => covers(within, box) && (box.width / within.width) * flame.clientWidth >= 100;
  let span = zoom;
  if (!readable(span)) {
    span = box;
    while (span.parent && readable(span.parent)) span = span.parent;
  }
  go(span, box, how);
}
