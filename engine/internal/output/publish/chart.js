document.querySelectorAll(".chart").forEach((section, position) => {
  const chart = charts[position];
  const area = section.querySelector(".lanes");
  const lanes = [...area.querySelectorAll("svg")];
  const mark = document.createElementNS(lanes[0].namespaceURI, "rect");
  mark.classList.add("cursor");
  mark.setAttribute("width", 1);
  mark.setAttribute("height", 100);
  let lane = 0;
  let step = -1;

  function point(toLane, toStep) {
    lane = Math.max(0, Math.min(toLane, lanes.length - 1));
    step = Math.max(0, Math.min(toStep, chart.steps.length - 1));
    mark.setAttribute("x", step);
    lanes[lane].append(mark);
    const name = lanes[lane].previousElementSibling.textContent;
    section.querySelector(".readout").textContent = name + ", " + chart.steps[step] + ": " + chart.figures[chart.bars[lane][step]];
  }

  lanes.forEach((svg, i) => {
    svg.onpointerdown = svg.onpointermove = event => {
      const { left, width } = svg.getBoundingClientRect();
      point(i, Math.floor(((event.clientX - left) / width) * chart.steps.length));
    };
  });
  onKeys(area, {
    ArrowLeft: () => point(lane, step - 1),
    ArrowRight: () => point(lane, step + 1),
    ArrowUp: () => point(lane - 1, step),
    ArrowDown: () => point(lane + 1, step),
    Home: () => point(lane, 0),
    End: () => point(lane, Infinity),
  });
});
