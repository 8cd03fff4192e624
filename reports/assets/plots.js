// Where the passages lie: along the query, and against each source.

const NUMBERED_BOXES = 30; // with more passages than this in a plot, numbers would hide them

const along = (at, size) => `${(100 * at) / size}%`;

function marked(tag, passage, attributes) {
  const tip = shape("title", {}, `${passage.stock ? STOCK_NAME : `Passage ${passage.label}`}, ${counted(passage.words, "word")}`);
  return shape(tag, { ...attributes, "data-passages": passage.number }, tip);
}

function* stripMarks(view, passages) {
  const size = DATA.texts[view.text].length;
  const extent = ({ start, end }) => ({ x: along(start, size), width: along(end - start, size), height: "100%" });
  for (const span of view.leftOut) yield shape("rect", { ...extent(span), class: "left-out" });
  for (const passage of passages) yield marked("rect", passage, { ...extent(passage), class: passage.stock ? `${passage.colour} stock` : passage.colour });
  for (const { start, end, letter, colour } of passages) {
    if (end - start > size / 25) yield shape("text", { x: along((start + end) / 2, size), y: "50%", class: colour }, letter);
  }
}

function dotPlot(view, passages) {
  const [{ source, colour, letter }] = passages;
  const { name, chars } = view.sources[source];
  const { root } = part("plot");
  const canvas = root.querySelector("svg");
  root.classList.add(colour);
  root.querySelector("figcaption").replaceChildren(element("span", "badge", letter), " ", element("bdi", "", name));
  canvas.setAttribute("aria-label", `${counted(passages.length, "passage")} by their places in this text and in ${name}`);

  let strokes = "";
  for (const passage of passages) {
    const [left, right, low, high] = passage.box;
    const corner = { x: along(left, view.chars), y: along(chars - high, chars) };
    const size = { width: along(right - left, view.chars), height: along(high - low, chars) };
    canvas.append(marked("rect", passage, { ...corner, ...size, class: "box" }));
    if (passages.length <= NUMBERED_BOXES) canvas.append(shape("text", { ...corner, dy: -4, class: "label" }, passage.number));
    for (const [a, b, c, d] of DATA.comparisons[passage.comparison].runs) {
      strokes += `M${left + a} ${chars - low - c}L${left + b} ${chars - low - d}`;
    }
  }
  const frame = { viewBox: `0 0 ${view.chars} ${chars}`, preserveAspectRatio: "none" };
  canvas.append(shape("svg", frame, shape("path", { d: strokes, class: "line" })));
  return root;
}
