// The search, which must be right about a profile of which the report holds only a part.

/**
 * matcher is the window's: part of a name in any case, with dots and slashes alike, or a regular expression.
 * @param {string} typed
 * @returns {(name: string) => boolean}
 */
function matcher(typed) {
  const dotted = text => text.replaceAll("/", ".");
  const contains = name => dotted(name.toLowerCase()).includes(dotted(typed.toLowerCase()));
  try {
    const expression = new RegExp(typed, "i");
    if (/[\\+*?|[{^$]/.test(typed) && !expression.test("")) return name => contains(name) || expression.test(name) || expression.test(dotted(name));
  } catch {
    return contains;
  }
  return contains;
}

/** @type {<T>(list: T[], value: (item: T) => number) => number} */
const sum = (list, value) => list.reduce((total, item) => total + value(item), 0);

/** @type {(side: number) => number} */
const drawnCost = side => sum(stops, box => box.cum[side]);

/**
 * boundsOfMatches returns the least and the most that the samples with a matching function can cost.
 * It returns nothing where negative values allow no bounds.
 * @param {number} side
 * @returns {[number, number] | undefined}
 */
function boundsOfMatches(side) {
  const costs = [...matched].map(totalOf);
  if (costs.length === 1 && !data.unnamed) return [costs[0].cum[side], costs[0].cum[side]];
  const drawn = drawnCost(side);
  // A match could hide in the calls that were left out, and in those that have no width.
  const leftOut = outermost(box => holds(box, matched) || box.name < 0).filter(box => box.name < 0);
  if (data.negative) {
    const isAllDrawn = leftOut.length === 0 && !data.folded && !data.compared;
    return isAllDrawn ? [drawn, drawn] : undefined;
  }
  // The functions' totals give bounds, though no upper one where those that the report does not name may match too.
  let least = costs.reduce((most, cost) => Math.max(most, cost.cum[side]), sum(costs, cost => cost.flat[side]));
  let most = Math.min(root.cum[side], data.unnamed ? Infinity : sum(costs, cost => cost.cum[side]));
  // So do the boxes, unless the base is drawn with the new side's names and wrappers for some of the matches.
  const isAsRecorded = side === 0 || !data.realigned.some(name => matched.has(name));
  if (isAsRecorded) least = Math.max(least, drawn);
  if (isAsRecorded && (side === 0 || !data.realigned.includes(-1))) {
    most = Math.min(most, drawn + sum(leftOut, box => box.cum[side]) + amounts(data.widthless)[side]);
  }
  return [least, most];
}

/**
 * shareOfMatches rounds bounds outwards, so that they hold as they are written.
 * @param {number} side
 */
function shareOfMatches(side) {
  const bounds = boundsOfMatches(side);
  if (!bounds) return "an unknown share";
  const [least, most] = bounds;
  if (percent(least, side) === percent(most, side)) return percent(least, side);
  if (data.unnamed) return "at least " + percent(least, side, Math.floor);
  return percent(least, side, Math.floor) + " to " + percent(most, side, Math.ceil);
}

/** describePlaces gives the cost of the matching boxes too, where they hold clearly less than the matches do. */
function describePlaces() {
  if (stops.length === 0) return (matched.size === 1 ? "It has" : "They have") + " no box in this report.";
  const places = "Drawn in " + stops.length.toLocaleString("en") + (stops.length === 1 ? " place" : " places");
  const sides = data.compared ? [1, 0] : [0];
  const drawn = side => percent(drawnCost(side), side);
  const isToldAlready = side => {
    const bounds = boundsOfMatches(side);
    return bounds && Math.abs(drawnCost(side)) >= 0.9 * Math.abs(bounds[0]);
  };
  if (sides.every(isToldAlready)) return places + ".";
  return places + (stops.length === 1 ? ", which holds " : ", which hold ") + sides.map(drawn).join(" → ") + ".";
}

function describeMatches() {
  if (matched.size === 0) return data.unnamed ? "No match among the names in the report. " + data.unnamed : "No match.";
  const count = (data.unnamed ? "At least " : "") + matched.size.toLocaleString("en") + " " + data.nouns[matched.size === 1 ? 0 : 1];
  const share = data.compared ? shareOfMatches(1) + " of the base total and " + shareOfMatches(0) + " of the new" : shareOfMatches(0) + " of the total";
  return count + ", " + share + ". " + describePlaces() + " " + data.unnamed;
}

// The names of a table's rows need not be frames of the graph. A frame whose values cancel out has a box, and no cost.
const boxed = new Set(boxes.slice(1).flatMap(box => [box.name, ...box.folded]));

function find() {
  const typed = search.value.trim();
  const matches = matcher(typed);
  matched = new Set();
  data.names.forEach((name, i) => {
    if (typed !== "" && (data.totals[i] > 0 || boxed.has(i)) && matches(name)) matched.add(i);
  });
  stops = widestFirst(outermost(box => holds(box, matched)));
  found.textContent = typed === "" ? "" : describeMatches().trim();
  draw();
}

/** @param {1 | -1} by */
function nextMatch(by) {
  const at = stops.indexOf(cursor);
  if (stops.length > 0) visit(stops.at(at < 0 ? Math.min(by, 0) : (at + by) % stops.length), "step");
}
