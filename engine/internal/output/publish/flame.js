// The flame graph's boxes, and how they are drawn. The constant data is flameData of flame.go.

/**
 * @typedef {[number, number]} Amounts A value of the new side, and one of the base.
 * @typedef { {left: number, width: number} } Span A part of the graph's width.
 * @typedef { {light: string, dark: string, arrow?: string, origin?: string, inlined?: boolean} } Look
 * @typedef {Span & {index: number, depth: number, name: number, folded: number[], parent?: Box, children: Box[],
 *   figures: string, cum: Amounts, look: Look} } Box Its names are positions in data.names.
 */

/** @param {string} id */
const byID = id => document.getElementById(id);
const [stage, flame, pane, search, found, figures] = ["stage", "flame", "window", "search", "found", "figures"].map(byID);
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px system-ui, sans-serif";

/** @type {(written: number[]) => Amounts} */
const amounts = ([next, base = 0]) => [next, base];

/** @type {(name: number) => {flat: Amounts, cum: Amounts}} */
const totalOf = name => {
  const [flat, cum] = data.costs[data.totals[name]].map(amounts);
  return { flat, cum };
};

/**
 * Boxes come before those below them. A name under 0 counts calls that were left out.
 * @type {Box[]}
 */
const boxes = [];
for (let i = 0, above = []; i < data.boxes.length; i += 6) {
  const [depth, offset, width, name, figure, look] = data.boxes.slice(i, i + 6);
  const parent = above[depth - 1];
  const left = offset + (parent ? parent.left : 0);
  const { t, c } = data.figures[figure];
  const box = { index: boxes.length, depth, left, width, name, parent, children: [], folded: [], figures: t, cum: amounts(c), look: data.looks[look] };
  if (parent) parent.children.push(box);
  above[depth] = box;
  boxes.push(box);
}
for (const { box, names } of data.folded || []) boxes[box].folded = names;
const root = boxes[0];

/** @type {Span} */
let zoom = { left: data.zoom[0], width: Math.max(data.zoom[1] - data.zoom[0], 1) };
let cursor = root;
/** @type {Set<number>} */
let chosen = new Set(data.selected);
/** @type {Set<number>} */
let matched = new Set();
/**
 * The outermost boxes that match, widest first.
 * @type {Box[]}
 */
let stops = [];

/** @type {(box: Box) => string} */
const nameOf = box => (box.name >= 0 ? data.names[box.name] : -box.name + (box.name < -1 ? " calls" : " call") + " left out");
/** @type {(box: Box, names: Set<number>) => boolean} */
const holds = (box, names) => names.has(box.name) || box.folded.some(name => names.has(name));
/** @type {(outer: Span, inner: Span) => boolean} */
const covers = (outer, inner) => outer.left <= inner.left + 1 && outer.left + outer.width >= inner.left + inner.width - 1;
const rowHeight = () => parseFloat(getComputedStyle(pane).getPropertyValue("--row"));
/** @type {(list: Box[]) => Box[]} */
const widestFirst = list => list.sort((a, b) => b.width - a.width);

/**
 * outermost returns the boxes that pass a test and lie under no other that does.
 * @param {(box: Box) => boolean} test
 */
function outermost(test) {
  let inside = Infinity;
  return boxes.filter(box => {
    if (box.depth > inside) return false;
    inside = test(box) ? box.depth : Infinity;
    return inside === box.depth;
  });
}

/**
 * shorterForms returns a name without its arguments, and then ever shorter endings of that.
 * @param {number} name
 * @returns {string[]}
 */
function shorterForms(name) {
  const bare = data.bare[name] ?? data.names[name];
  return [bare, ...data.tails[name].map(length => bare.slice(-length))];
}

/** @type {(name: number) => string} */
const shortName = name => shorterForms(name).slice(-2)[0];

/**
 * @param {Box} box
 * @param {number} room In pixels.
 */
function label(box, room) {
  const names = [nameOf(box), ...(box.name < 0 ? [] : shorterForms(box.name))];
  const frames = box.folded.length + 1;
  const marks = frames > 1 ? [" (" + frames + " frames)", " (" + frames + ")", ""] : [""];
  const forms = marks.flatMap(mark => names.map(form => (box.look.arrow || "") + form + mark));
  return forms.find(form => ruler.measureText(form).width <= room) || (box.name < 0 || room < 40 ? "" : forms.pop());
}

/**
 * remarks returns the lines about a box other than its name and its figures.
 * @param {Box} box
 */
function remarks(box) {
  const lines = box.look.origin ? [box.look.origin] : [];
  if (box.folded.length === 0) return lines;
  const names = [...box.folded, box.name].map(shortName);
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
    div.title = [nameOf(box), box.figures, ...remarks(box)].join("\n");
    deepest = Math.max(deepest, box.depth);
  }
  flame.replaceChildren(shown);
  flame.style.height = (deepest + 1) * row + "px";
  byID("all").disabled = byID("out").disabled = covers(zoom, root);
  byID("previous").disabled = byID("next").disabled = stops.length === 0;
}

/**
 * percent writes a value as a share of its side's total, as units.Percent does.
 * @param {number} value
 * @param {number} side 0 for the new side, and 1 for the base.
 * @param {(x: number) => number} [round] Takes the place of rounding to the nearest figure, for a bound.
 */
function percent(value, side, round) {
  const whole = amounts(data.whole)[side];
  const size = Math.abs(value / whole);
  if (value === 0 || whole === 0) return "0%";
  const digits = size < 0.00995 ? 2 : size < 0.9995 || (round && size < 1) ? 1 : 0;
  if (round) return (round((value * 100 * 10 ** digits) / whole) / 10 ** digits).toFixed(digits) + "%";
  if (size < 0.00005) return value < 0 ? ">-0.01%" : "<0.01%";
  return (100 * (value / whole)).toFixed(digits) + "%";
}

/**
 * elsewhere keeps one path of a function from being taken for all of it.
 * @param {Box} box
 */
function elsewhere(box) {
  const cum = box.name > 0 ? totalOf(box.name).cum : box.cum;
  if (cum.every((value, side) => percent(value, side) === percent(box.cum[side], side))) return [];
  return ["On all its paths: " + (data.compared ? percent(cum[1], 1) + " → " : "") + percent(cum[0], 0)];
}

/**
 * moveTo puts the cursor on a box, tells its figures, and scrolls the graph to it.
 * The figures come first, since a name can be longer than the room for both.
 * @param {Box} box
 */
function moveTo(box) {
  cursor = box;
  const part = (tag, textContent, className = "") => Object.assign(document.createElement(tag), { textContent, className });
  const numbers = [...box.figures.split("\n"), ...elsewhere(box)].join(" · ");
  figures.replaceChildren(part("span", numbers), part("b", nameOf(box)), part("span", ["", ...remarks(box)].join(" · "), "quiet"));
  figures.scrollTop = 0;
  draw();
  const row = rowHeight();
  const top = box.depth * row;
  if (top < pane.scrollTop || top + row > pane.scrollTop + pane.clientHeight) pane.scrollTop = top - pane.clientHeight / 2;
}
