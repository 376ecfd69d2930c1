// Text from the profile goes only into textContent and title, never into markup.
const row = 19;
const flame = document.getElementById("flame");
const search = document.getElementById("search");
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px system-ui, sans-serif";

const boxes = [];
for (let i = 0; i < data.boxes.length; i += 6) {
  const [depth, left, width, name, figures, look] = data.boxes.slice(i, i + 6);
  boxes.push({ depth, left, width, name: data.names[name], tails: data.tails[name], figures: data.figures[figures], look: data.looks[look] });
}
let zoom = boxes[0];

function label(box, room) {
  let text = "";
  for (const length of [box.name.length, ...box.tails]) {
    text = (box.look.arrow || "") + box.name.slice(-length);
    if (ruler.measureText(text).width <= room) break;
  }
  return text;
}

function draw() {
  if (!zoom) return;
  const wanted = search.value.toLowerCase();
  const full = flame.clientWidth;
  const shown = document.createDocumentFragment();
  let depth = 0;
  for (const box of boxes) {
    const left = Math.max(0, (box.left - zoom.left) / zoom.width);
    const width = Math.min(1, (box.left + box.width - zoom.left) / zoom.width) - left;
    const pixels = width * full;
    if (!(pixels >= 0.5)) continue;
    const div = shown.appendChild(document.createElement("div"));
    div.style.cssText = "left:" + 100 * left + "%;width:" + 100 * width + "%;top:" + box.depth * row + "px;--light:" + box.look.light + ";--dark:" + box.look.dark;
    div.classList.toggle("wide", pixels >= 4);
    div.classList.toggle("inlined", Boolean(box.look.inlined));
    div.classList.toggle("dim", !box.name.toLowerCase().includes(wanted));
    if (pixels >= 24) div.textContent = label(box, pixels - 5);
    div.title = box.name + "\n" + box.figures;
    div.onclick = () => { zoom = box; draw(); };
    depth = box.depth;
  }
  flame.replaceChildren(shown);
  flame.style.height = (depth + 1) * row + "px";
}

search.oninput = window.onresize = draw;
draw();
