// A table of results, with its filter, its order, its pages and its download.

const CELL_CHARS = 1000;
const FROM_THE_START = { having: "", order: "", descending: true, offset: 0 };
const clipped = (text, most = CELL_CHARS) => (text.length > most ? `${text.slice(0, most)}…` : text);

/** `look` may give the `titles` of columns, `cells` that draw them, and those that are `unseen`. */
function tableOf({ columns, rows }, look = {}, wish = {}, sort = null) {
  const seen = [...columns.entries()].filter(([, name]) => !look.unseen?.includes(name));
  const isNumber = (at) => rows.some((row) => typeof row[at] === "number");
  const heads = seen.map(([at, name]) => {
    const title = look.titles?.[name] ?? name;
    const isSorted = wish.order === name;
    const flip = () => sort({ order: name, descending: isSorted ? !wish.descending : isNumber(at) });
    const head = element("th", isNumber(at) ? "number" : "", sort ? button(title, flip, "link") : title);
    return Object.assign(head, { scope: "col", ariaSort: isSorted ? (wish.descending ? "descending" : "ascending") : null });
  });
  const lines = rows.map((row) => {
    const record = Object.fromEntries(columns.map((name, at) => [name, row[at]]));
    const cell = ([at, name]) => {
      const plain = row[at] === null ? element("span", "muted", look.nothing ?? "NULL") : clipped(cellText(row[at]));
      const made = element("td", isNumber(at) ? "number" : "", look.cells?.[name]?.(row[at], record) ?? plain);
      made.dataset.title = look.titles?.[name] ?? name;
      return made;
    };
    return element("tr", look.rowClass?.(record, wish) ?? "", ...seen.map(cell));
  });
  return element("table", "", element("thead", "", element("tr", "", ...heads)), element("tbody", "", ...lines));
}

/**
 * A question is `given` by a form, and has a `source` of rows and a `look`. What is shown changes only
 * once new rows are there, so a failure loses nothing, and `onShown` is then told.
 */
function resultsIn(card, onShown) {
  const filter = find(".narrowing", card);
  const [earlier, later] = card.querySelectorAll(".turning button");
  const number = find(".turning input", card);
  let shown = null;
  let running = null;

  /** Newer work cancels older, on the server too. */
  async function run(busy, work) {
    running?.abort();
    const own = (running = new AbortController());
    const [outcome, cancel, again] = [".outcome", ".cancel", ".again"].map((one) => find(one, card));
    outcome.classList.remove("alerting");
    outcome.replaceChildren(busy);
    [card.hidden, cancel.hidden, again.hidden] = [false, false, true];
    card.classList.add("stale");
    const said = await work(own.signal).catch((error) => error);
    if (running !== own) return;
    const hasFailed = said instanceof Error;
    const hadFocus = document.activeElement === cancel;
    [running, cancel.hidden, again.hidden] = [null, true, !hasFailed || [404, 413, 422].includes(said.status)];
    again.onclick = () => run(busy, work);
    if (hadFocus) again.focus();
    outcome.classList.toggle("alerting", hasFailed && said.name !== "AbortError");
    outcome.replaceChildren(hasFailed ? said.message : said);
    if (hasFailed && shown) outcome.append(element("span", "muted", "\nThe rows below are those from before."));
    card.classList.remove("stale");
  }

  const show = (question, wish) => run("Working…", async (signal) => {
    let page = await question.source.page(wish, signal);
    if (wish.offset && wish.offset >= page.total) {
      wish = { ...wish, offset: Math.max(0, Math.ceil(page.total / PAGE_ROWS) - 1) * PAGE_ROWS };
      page = await question.source.page(wish, signal);
    }
    signal.throwIfAborted();
    shown = { question, wish, page };
    draw();
    onShown(question.given, wish);
    return page.total || !wish.having ? question.look.summary(page) + (wish.having ? ` Filtered by “${wish.having}”.` : "") : `No row has “${wish.having}”.`;
  });
  const change = (changes) => show(shown.question, { ...shown.wish, offset: 0, ...changes });

  function draw() {
    const { question: { look }, wish, page } = shown;
    const place = find(".wide-table", card);
    const focused = [...place.querySelectorAll("th button")].indexOf(document.activeElement);
    find(".shown", card).hidden = !page.total && !wish.having;
    filter.elements.having.value = wish.having;
    place.replaceChildren(tableOf(page, look, wish, look.isFixed ? null : change));
    place.querySelectorAll("th button")[focused]?.focus();
    place.hidden = find(".download", card).hidden = !page.total;
    drawPlot();
    find(".turning", card).hidden = page.total <= PAGE_ROWS;
    Object.assign(number, { value: wish.offset / PAGE_ROWS + 1, max: Math.ceil(page.total / PAGE_ROWS) });
    find(".range", card).textContent = `${thousands(wish.offset + 1)} to ${thousands(wish.offset + page.rows.length)} of ${thousands(page.total)}`;
    earlier.disabled = !wish.offset;
    later.disabled = wish.offset + PAGE_ROWS >= page.total;
  }

  function drawPlot() {
    const plot = find(".frequency", card);
    plot.hidden = !shown?.page.total || !shown.question.look.plot;
    if (!plot.hidden) plot.replaceChildren(...shown.question.look.plot(shown.page, plot.clientWidth));
  }

  async function turn(offset) {
    await change({ offset });
    if (card.getBoundingClientRect().top < 0) card.scrollIntoView();
  }

  const download = () => run("Making the file…", async (signal) => {
    const { question, wish, page } = shown;
    const answer = await question.source.sheet(wish, signal);
    // The mark tells a spreadsheet that it is UTF-8.
    const saving = link("", URL.createObjectURL(new Blob(["\ufeff", await answer.blob()], { type: "text/csv" })));
    saving.download = `${card.closest(".view").id}.csv`;
    saving.click();
    setTimeout(() => URL.revokeObjectURL(saving.href), 60_000);
    const total = Number(answer.headers.get("X-Total-Count"));
    const change = total === page.total ? "" : ` The library has changed since the page showed ${thousands(page.total)}.`;
    return `Downloaded ${counted(total, "row")}.${change}${page.truncated ? " The query has more." : ""}`;
  });

  filter.onsubmit = (event) => (event.preventDefault(), change({ having: filter.elements.having.value.trim() }));
  filter.elements.having.oninput = ({ target }) => !target.value && shown.wish.having && change({ having: "" });
  earlier.onclick = () => turn(shown.wish.offset - PAGE_ROWS);
  later.onclick = () => turn(shown.wish.offset + PAGE_ROWS);
  number.onchange = () => turn((Math.min(number.max, Math.max(1, Math.round(number.value))) - 1) * PAGE_ROWS);
  find(".download", card).onclick = download;
  find(".cancel", card).onclick = () => running?.abort();
  new ResizeObserver(() => requestAnimationFrame(drawPlot)).observe(find(".narrowing", card));
  return show;
}
