// A phrase's frequency over a field: a line if its values are numbers, and else bars.

const PLOT = { height: 260, left: 52, right: 22, top: 12, bottom: 26 };
const rate = (value) => value.toLocaleString("en", value < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

/** About `count` round numbers, from at most `low` to at least `high`. */
function roundTicks(low, high, count, leastStep = 0) {
  const rough = (high - low) / count || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(leastStep, [1, 2, 5, 10].find((one) => one * power >= rough) * power);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(1, Math.ceil(high / step) - first) + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}

function linePlot(points, width, label) {
  const [low, high] = [points[0].x, points.at(-1).x];
  const xs = roundTicks(low, high, Math.max(2, width / 110), Number(points.every(({ x }) => Number.isInteger(x))));
  const ys = roundTicks(0, Math.max(...points.map(({ y }) => y)), 4);
  const across = (x) => PLOT.left + ((x - xs[0]) / (xs.at(-1) - xs[0])) * (width - PLOT.left - PLOT.right);
  const down = (y) => PLOT.top + (1 - y / ys.at(-1)) * (PLOT.height - PLOT.top - PLOT.bottom);
  return shape("svg", { viewBox: `0 0 ${width} ${PLOT.height}`, role: "img", "aria-label": label },
    ...ys.flatMap((y) => [
      shape("line", { x1: PLOT.left, x2: width - PLOT.right, y1: down(y), y2: down(y) }),
      shape("text", { x: PLOT.left - 8, y: down(y) + 4, "text-anchor": "end" }, rate(y)),
    ]),
    ...xs.map((x) => shape("text", { x: across(x), y: PLOT.height - 6, "text-anchor": "middle" }, `${x}`)),
    shape("polyline", { points: points.map(({ x, y }) => `${across(x)},${down(y)}`).join(" ") }),
    ...points.map(({ x, y, told }) => shape("circle", { cx: across(x), cy: down(y), r: points.length > 100 ? 2 : 4 }, shape("title", {}, told))));
}

function barPlot(groups, most, label) {
  const bars = groups.flatMap(({ name, y }) => {
    const bar = element("span", "length");
    bar.style.width = `calc((100% - 4rem) * ${y / (most || 1)})`;
    return [element("bdi", "", name ?? "(none)"), element("span", "", bar, rate(y))];
  });
  return Object.assign(element("div", "rates", ...bars), { role: "img", ariaLabel: label });
}

function frequencyPlot({ pattern, by }, page, width) {
  const group = ([name, hits, y, , words]) => ({ name, x: Number(name), y, told: `${name}: ${rate(y)} per million, ${counted(hits, "hit")} in ${counted(words, "word")}` });
  const groups = (page.whole ?? page.rows).map(group);
  const valued = groups.filter(({ name }) => name !== null);
  const isLine = valued.length > 1 && valued.every(({ name, x }) => name.trim() && Number.isFinite(x));
  const label = `“${pattern}” per million words, by ${by}.`;
  const notes = [
    (isLine ? !page.whole : page.rows.length < page.total) ? " The plot is of this page’s rows." : "",
    isLine && valued.length < groups.length ? ` Documents with no ${by} are only in the table.` : "",
  ];
  const most = Math.max(...groups.map(({ y }) => y));
  const plot = isLine ? linePlot(valued.sort((a, b) => a.x - b.x), Math.max(width, 200), label) : barPlot(page.rows.map(group), most, label);
  return [element("figcaption", "muted", label, ...notes), plot];
}
