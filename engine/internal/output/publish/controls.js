// What the keys, the buttons and the tables' links do, and where the page opens.

/**
 * show goes to the function of a table's row: to a finding's own path, or else to its widest box.
 * @param {HTMLTableRowElement} row
 */
function show(row) {
  const name = Number(row.dataset.name);
  const own = box => box.depth === Number(row.dataset.depth) && covers(box, { left: Number(row.dataset.box), width: 0 });
  chosen = new Set([name]);
  const places = widestFirst(outermost(box => holds(box, chosen)));
  if (places.length > 0) {
    visit(places.find(own) || places[0], "link");
  } else {
    search.value = data.names[name];
    find();
    go(zoom, cursor, "link");
  }
  stage.scrollIntoView({ block: "nearest" });
  pane.focus({ preventScroll: true });
}

/** @param {Box | undefined} box */
function walk(box) {
  if (box) visit(box, "step");
}

/** @param {1 | -1} by */
function beside(by) {
  const row = boxes.filter(box => box.depth === cursor.depth);
  return row[row.indexOf(cursor) + by];
}

/** @typedef {Record<string, (event: KeyboardEvent) => void>} KeyActions */

/** @type {KeyActions} */
const keys = {
  ArrowUp: () => walk(cursor.parent),
  ArrowDown: () => walk(cursor.children.find(box => box.name >= 0) || cursor.children[0]),
  ArrowLeft: () => walk(beside(-1)),
  ArrowRight: () => walk(beside(1)),
  Enter: () => zoomTo(cursor.name < 0 ? cursor.parent : cursor),
  Backspace: zoomOut,
  Escape: () => zoomTo(root),
  n: () => nextMatch(1),
  N: () => nextMatch(-1),
};

/**
 * onKeys leaves combinations to the browser.
 * @param {EventTarget} element
 * @param {KeyActions} actions
 */
function onKeys(element, actions) {
  element.addEventListener("keydown", event => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === search && element !== search) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

onKeys(pane, keys);
onKeys(document, { "/": () => search.focus() });
onKeys(search, {
  Enter: event => {
    // A phone's keyboard would cover the match.
    if (visualViewport.height < 0.8 * innerHeight) pane.focus({ preventScroll: true });
    nextMatch(event.shiftKey ? -1 : 1);
  },
  ArrowDown: () => pane.focus(),
  Escape: () => {
    search.value = "";
    find();
    pane.focus();
  },
});
flame.onclick = ({ target: { box } }) => {
  if (box) go(box.name < 0 ? zoom : box, box, "zoom");
};
// A button that has done its job is disabled, and must not keep the keys.
for (const [id, action] of [["all", keys.Escape], ["out", zoomOut]]) {
  byID(id).onclick = () => {
    action();
    pane.focus({ preventScroll: true });
  };
}
byID("previous").onclick = keys.N;
byID("next").onclick = keys.n;
search.oninput = find;
window.onresize = draw;
for (const link of document.querySelectorAll("tr[data-name] a")) {
  link.onclick = event => {
    event.preventDefault();
    show(link.closest("tr"));
  };
}

// The page opens on the sender's function within the sender's zoom.
/** @type {(box: Box) => number} */
const inSight = box => Math.min(box.left + box.width, zoom.left + zoom.width) - Math.max(box.left, zoom.left);
const [opening] = outermost(box => holds(box, chosen) && inSight(box) > 0).sort((a, b) => inSight(b) - inSight(a));
moveTo(opening || (covers(zoom, root) ? root : boxes.findLast(box => box.name >= 0 && covers(box, zoom))));
for (const frame of document.querySelectorAll(".source .frame")) {
  const hottest = frame.querySelector(".hottest");
  if (hottest) frame.scrollTop = hottest.offsetTop - frame.clientHeight / 2;
}
