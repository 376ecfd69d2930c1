const byID = id => document.getElementById(id);
const [flame, pane, search, found, figures] = ["flame", "window", "search", "found", "figures"].map(byID);
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px system-ui, sans-serif";

// A cost is a pair of shares, of the new total and of the base.
const shares = ([next, base = 0]) => [next / 1e7, base / 1e7];
const totalOf = name => {
  const [flat, cum] = data.costs[data.totals[name]].map(shares);
  return { flat, cum };
};

// Boxes come before those below them. A name under 0 counts calls that were left out.
const boxes = [];
for (let i = 0, above = []; i < data.boxes.length; i += 6) {
  const [depth, offset, width, name, figure, look] = data.boxes.slice(i, i + 6);
  const parent = above[depth - 1];
  const left = offset + (parent ? parent.left : 0);
  const box = { depth, left, width, name, parent, children: [], folded: [], figures: data.figures[figure].t, cum: shares(data.figures[figure].c), look: data.looks[look] };
  if (parent) parent.children.push(box);
  above[depth] = box;
  boxes.push(box);
}
for (const [at, ...names] of data.folded || []) boxes[at].folded = names;
const root = boxes[0];

let zoom = { left: data.zoom[0], width: Math.max(data.zoom[1] - data.zoom[0], 1) };
let cursor = root;
// chosen and matched hold positions in data.names. stops are the outermost boxes that match, widest first.
let chosen = new Set(data.selected);
let matched = new Set();
let stops = [];

const nameOf = box => (box.name >= 0 ? data.names[box.name] : -box.name + (box.name < -1 ? " calls" : " call") + " left out");
const holds = (box, names) => names.has(box.name) || box.folded.some(name => names.has(name));
const covers = (outer, inner) => outer.left <= inner.left + 1 && outer.left + outer.width >= inner.left + inner.width - 1;
const rowHeight = () => parseFloat(getComputedStyle(pane).getPropertyValue("--row"));
const widestFirst = list => list.sort((a, b) => b.width - a.width);

function label(box, room) {
  const name = nameOf(box);
  const tails = box.name < 0 ? [] : data.tails[box.name].map(length => name.slice(-length));
  const frames = box.folded.length + 1;
  const marks = frames > 1 ? [" (" + frames + " frames)", " (" + frames + ")", ""] : [""];
  const forms = marks.flatMap(mark => [name, ...tails].map(form => (box.look.arrow || "") + form + mark));
  return forms.find(form => ruler.measureText(form).width <= room) || (box.name < 0 || room < 40 ? "" : forms.pop());
}

// about returns the lines that go under a box's name.
function about(box) {
  const lines = box.figures.split("\n").concat(box.look.origin || []);
  if (box.folded.length === 0) return lines;
  const names = [...box.folded, box.name].map(name => data.names[name]);
  return [...lines, names.length + " frames in one box, with the figures of the last: " + names.join(" → ")];
}

function draw() {
  const full = flame.clientWidth;
  const row = rowHeight();
  const shown = document.createDocumentFragment();
  const wanted = new Set([cursor, ...stops.slice(0, 500)]);
  let deepest = 0;
  for (const box of boxes) {
    const left = Math.max(0, (box.left - zoom.left) / zoom.width);
    const width = Math.min(1, (box.left + box.width - zoom.left) / zoom.width) - left;
    const pixels = width * full;
    if (!(pixels >= 0.5 || (pixels > 0 && wanted.has(box)))) continue;
    const div = shown.appendChild(document.createElement("div"));
    div.box = box;
    div.style.cssText = "left:" + 100 * left + "%;width:" + 100 * width + "%;top:" + box.depth * row + "px;--light:" + box.look.light + ";--dark:" + box.look.dark;
    div.classList.toggle("wide", pixels >= 4);
    div.classList.toggle("inlined", Boolean(box.look.inlined));
    div.classList.toggle("omitted", box.name < 0);
    div.classList.toggle("match", holds(box, matched));
    div.classList.toggle("dim", stops.length > 0 && !holds(box, matched));
    div.classList.toggle("chosen", holds(box, chosen));
    div.classList.toggle("cursor", box === cursor);
    if (pixels >= 24) div.textContent = label(box, pixels - 5);
    div.title = [nameOf(box), ...about(box)].join("\n");
    deepest = Math.max(deepest, box.depth);
  }
  flame.replaceChildren(shown);
  flame.style.height = (deepest + 1) * row + "px";
  byID("all").disabled = byID("out").disabled = covers(zoom, root);
  byID("previous").disabled = byID("next").disabled = stops.length === 0;
}

// elsewhere keeps one path of a function from being taken for all of it.
function elsewhere(box) {
  const cum = box.name > 0 ? totalOf(box.name).cum : box.cum;
  if (cum.every((share, side) => percent(share) === percent(box.cum[side]))) return "";
  return " · On all its paths: " + (data.compared ? percent(cum[1]) + " → " : "") + percent(cum[0]);
}

// moveTo puts the cursor on a box, tells its figures, and scrolls to it.
function moveTo(box) {
  cursor = box;
  const name = document.createElement("b");
  name.textContent = nameOf(box);
  figures.replaceChildren(name, about(box).join(" · ") + elsewhere(box));
  draw();
  const row = rowHeight();
  const top = box.depth * row;
  if (top < pane.scrollTop || top + row > pane.scrollTop + pane.clientHeight) pane.scrollTop = top - pane.clientHeight / 3;
}

function zoomTo(box) {
  zoom = box;
  moveTo(box);
}

// visit zooms just enough for a box to be read.
function visit(box) {
  const readable = within => covers(within, box) && (box.width / within.width) * flame.clientWidth >= 100;
  if (!readable(zoom)) {
    zoom = box;
    while (zoom.parent && readable(zoom.parent)) zoom = zoom.parent;
  }
  moveTo(box);
}

const deepestAround = span => boxes.findLast(box => box.name >= 0 && covers(box, span));

function zoomOut() {
  let box = deepestAround(zoom);
  while (box.parent && covers(zoom, box)) box = box.parent;
  zoomTo(box);
}

// outermost returns the boxes that pass a test and lie under no other that does.
function outermost(test) {
  let inside = Infinity;
  return boxes.filter(box => {
    if (box.depth > inside) return false;
    inside = test(box) ? box.depth : Infinity;
    return inside === box.depth;
  });
}

// matcher is the window's: part of a name in any case, with dots and slashes alike, or a regular expression.
function matcher(typed) {
  const fold = text => text.toLowerCase().replaceAll("/", ".");
  const contains = name => fold(name).includes(fold(typed));
  try {
    const expression = new RegExp(typed, "i");
    if (/[\\+*?|[{^$]/.test(typed) && !expression.test("")) return name => contains(name) || expression.test(name);
  } catch {
    return contains;
  }
  return contains;
}

function percent(share) {
  const size = Math.abs(share);
  if (size === 0) return "0%";
  if (size < 0.00005) return "<0.01%";
  return (100 * share).toFixed(size < 0.00995 ? 2 : size < 0.9995 ? 1 : 0) + "%";
}

// shareOfMatches counts each sample once. For several functions, what the report leaves out may allow only bounds.
function shareOfMatches(side) {
  const sum = (list, share) => list.reduce((total, item) => total + share(item), 0);
  const costs = [...matched].map(totalOf);
  if (costs.length === 1) return percent(costs[0].cum[side]);
  const cum = box => box.cum[side];
  const drawn = sum(stops, cum);
  // Negative values, as in a saved diff, allow no bounds.
  if (boxes.some(box => cum(box) < 0)) return percent(drawn) + " (where drawn)";
  const least = costs.reduce((most, cost) => Math.max(most, cost.cum[side]), Math.max(drawn, sum(costs, cost => cost.flat[side])));
  const most = Math.min(sum(costs, cost => cost.cum[side]), drawn + undrawn(side));
  return percent(least) === percent(Math.max(most, least)) ? percent(least) : percent(least) + " to " + percent(most);
}

// undrawn is the share outside the matching boxes in which a match could hide.
function undrawn(side) {
  const unknown = outermost(box => holds(box, matched) || box.name < 0).filter(box => box.name < 0);
  return unknown.reduce((total, box) => total + box.cum[side], shares(data.widthless)[side]);
}

function describeMatches() {
  if (matched.size === 0) return "No match. " + data.unnamed;
  const count = matched.size.toLocaleString("en") + " " + data.nouns[matched.size === 1 ? 0 : 1];
  const share = data.compared ? shareOfMatches(1) + " of the base total and " + shareOfMatches(0) + " of the new" : shareOfMatches(0) + " of the total";
  let drawn = (matched.size === 1 ? "It has" : "They have") + " no box in this report.";
  if (stops.length > 0) drawn = "Drawn in " + stops.length.toLocaleString("en") + (stops.length === 1 ? " place." : " places.");
  return count + ", " + share + ". " + drawn + " " + data.unnamed;
}

function find() {
  const matches = matcher(search.value);
  matched = new Set();
  data.names.forEach((name, i) => {
    if (search.value !== "" && data.totals[i] > 0 && matches(name)) matched.add(i);
  });
  stops = widestFirst(outermost(box => holds(box, matched)));
  found.textContent = search.value === "" ? "" : describeMatches().trim();
  draw();
}

function step(by) {
  const at = stops.indexOf(cursor);
  if (stops.length > 0) visit(stops.at(at < 0 ? Math.min(by, 0) : (at + by) % stops.length));
}

// show goes to the function of a table's row: to a finding's own path, or else to its widest box.
function show(row) {
  const name = Number(row.dataset.name);
  const own = box => box.depth === Number(row.dataset.depth) && covers(box, { left: Number(row.dataset.box), width: 0 });
  chosen = new Set([name]);
  const places = widestFirst(outermost(box => holds(box, chosen)));
  if (places.length > 0) {
    visit(places.find(own) || places[0]);
  } else {
    search.value = data.names[name];
    find();
  }
  byID("graph").scrollIntoView({ block: "nearest" });
  pane.focus({ preventScroll: true });
}

function walk(box) {
  if (box) visit(box);
}

function beside(by) {
  const row = boxes.filter(box => box.depth === cursor.depth);
  return row[row.indexOf(cursor) + by];
}

const zoomable = box => (box.name < 0 ? box.parent : box);
const keys = {
  ArrowUp: () => walk(cursor.parent),
  ArrowDown: () => walk(cursor.children.find(box => box.name >= 0) || cursor.children[0]),
  ArrowLeft: () => walk(beside(-1)),
  ArrowRight: () => walk(beside(1)),
  Enter: () => zoomTo(zoomable(cursor)),
  Backspace: zoomOut,
  Escape: () => zoomTo(root),
  n: () => step(1),
  N: () => step(-1),
};

// onKeys leaves combinations to the browser.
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
  Enter: event => step(event.shiftKey ? -1 : 1),
  ArrowDown: () => pane.focus(),
  Escape: () => {
    search.value = "";
    find();
    pane.focus();
  },
});
flame.onclick = ({ target: { box } }) => {
  if (box) (box.name < 0 ? moveTo : zoomTo)(box);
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

for (const row of document.querySelectorAll("tr[data-name]")) {
  const link = document.createElement("a");
  link.href = "#graph";
  const name = [...row.lastElementChild.childNodes].find(node => node.nodeType == Node.TEXT_NODE);
  name.replaceWith(link);
  link.append(name);
  link.onclick = event => {
    event.preventDefault();
    show(row);
  };
}

// The page opens on the sender's function within the sender's zoom.
const inSight = box => Math.min(box.left + box.width, zoom.left + zoom.width) - Math.max(box.left, zoom.left);
const [opening] = outermost(box => holds(box, chosen) && inSight(box) > 0).sort((a, b) => inSight(b) - inSight(a));
moveTo(opening || (covers(zoom, root) ? root : deepestAround(zoom)));
for (const frame of document.querySelectorAll(".source .frame")) {
  const hottest = frame.querySelector(".hottest");
  if (hottest) frame.scrollTop = hottest.offsetTop - frame.clientHeight / 2;
}
