// The views of Explore. The address says what one shows, after its #, which no server or proxy logs.

const BLOCK_ROWS = 2000;
const LEFTWARDS = /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}]/u;
const TITLES = {
  name: "Document", before: "Left", match: "Match", after: "Right", ngram: "Words", word: "Word", occurrences: "Hits", per_million: "Per million",
  documents: "Documents", all_words: "All words", all_documents: "All documents", together: "Together", on_left: "Before", on_right: "After",
  score: "G²", log_dice: "logDice", pmi: "PMI", mi3: "MI3", t_score: "t", z_score: "z", log_ratio: "Log ratio",
  occurrences_against: "Hits in the others", per_million_against: "Per million in the others",
};
const whole = (value) => thousands(value ?? 0);
const decimals = (value) => value?.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const NUMBERS = Object.fromEntries([
  ...["occurrences", "documents", "all_words", "all_documents", "together", "on_left", "on_right", "occurrences_against"].map((name) => [name, whole]),
  ...["per_million", "per_million_against", "score", "log_dice", "pmi", "mi3", "t_score", "z_score", "log_ratio"].map((name) => [name, decimals]),
]);

const addressOf = (view, given) => `#${new URLSearchParams([["view", view], ...Object.entries(given).filter(([, value]) => value !== "" && value !== undefined)])}`;
const toReader = (label, name, start, end) => link(element("bdi", "", label), readerAddress(name, start ?? undefined, end ?? start));
const among = (page) => counted(page.documents, "document");
const withCondition = (given, value) => JSON.stringify([...JSON.parse(given.among || "[]"), { field: given.by, test: value === null ? "is missing" : "is", value: value ?? "" }]);

/** A count leads to its lines. */
function toLines(label, { unit, within, among }, more) {
  return link(element("bdi", "", label), addressOf("concordance", { unit, within, among, ...more }));
}

/** A stem is no word that could be looked for. */
const ngramCell = (given) => (ngram, { grp }) => (given.unit === "stem" ? null : toLines(ngram, given, { pattern: ngram, ...(given.by ? { among: withCondition(given, grp) } : {}) }));

function macro(kind, given, look) {
  const typed = ([name, value]) => [name, ["among", "against"].includes(name) ? JSON.parse(value) : value];
  const question = { kind, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== "").map(typed)) };
  return {
    source: countedRows(question, kind === "concordance" ? PAGE_ROWS : BLOCK_ROWS),
    look: { nothing: "(none)", ...look, titles: { ...TITLES, grp: given.by, ...look.titles }, cells: { ...NUMBERS, ...look.cells } },
  };
}

/** Rows of SQL open in the reader if they have a document's name, with offsets or its id. */
function readerCell(name, row) {
  const pairs = [["start_char", "end_char"], ["source_start", "source_end"], ["start", "end"]];
  const [start, end] = pairs.map((pair) => pair.map((key) => row[key])).find((pair) => pair.every(Number.isInteger)) ?? [];
  return typeof name === "string" && (start !== undefined || row.doc_id) ? toReader(name, name, start, end) : null;
}

const PARALLEL_COLUMNS = ["query_text", "rank", "source", "source_text", "score", "expect", "source_start", "source_end"];
async function findParallels(given, signal) {
  const found = await call("POST", "parallels", given, { signal });
  // Another course's submission has no id, and cannot be read.
  const readable = new Set(found.filter((one) => one.doc_id).map((one) => one.source));
  return { columns: PARALLEL_COLUMNS, rows: found.map((one) => PARALLEL_COLUMNS.map((name) => one[name])), readable };
}

/** By view, from the values of its form to its rows and their look. */
const QUESTIONS = {
  concordance: (given) => macro("concordance", given, {
    isFixed: true,
    unseen: ["start_char", "end_char"],
    cells: {
      name: (name) => Object.assign(element("bdi", "muted", name), { title: name }),
      before: (text) => element("bdi", "", text),
      after: (text) => element("bdi", "", text),
      match: (match, row) => toReader(match, row.name, row.start_char, row.end_char),
    },
    // A line is cut at the page's edges, unless more of it was asked for.
    rowClass: (row, { having }) => `${LEFTWARDS.test(row.match) ? "leftwards" : ""} ${having || given.context_words > 8 ? "" : "cut"}`,
    summary: (page) => (page.total ? `${counted(page.total, "hit")} of “${given.pattern}”, from a search of ${among(page)}.` : `No hit of “${given.pattern}” in ${among(page)}. Try fewer words, or a * for one of them.`),
  }),
  distribution: (given) => macro("distribution", given, {
    titles: { documents: "Documents with it" },
    cells: { grp: (value) => toLines(value ?? "(none)", given, { pattern: given.pattern, among: withCondition(given, value) }) },
    plot: (page, width) => frequencyPlot(given, page, width),
    summary: (page) => `${counted(page.total, "value")} of ${given.by}, in ${among(page)}.`,
  }),
  frequencies: (given) => macro("frequencies", given, {
    cells: { ngram: ngramCell(given) },
    summary: (page) => `${counted(page.total, "row")}, from ${among(page)}.`,
  }),
  collocates: (given) => macro("collocates", given, {
    titles: { occurrences: "Anywhere" },
    cells: { word: (word) => (given.unit === "stem" ? null : toLines(word, given, { pattern: given.word, context_words: Math.min(100, given.span), having: word })) },
    summary: (page) => `${counted(page.total, "word")} near “${given.word}”, in ${among(page)}.`,
  }),
  keyness: (given) => macro("keyness", given, {
    cells: { ngram: ngramCell(given) },
    summary: (page) => `${counted(page.total, "row")} for ${among(page)}. A negative G² means rarer here than in the others.`,
  }),
  parallels(given) {
    let readable;
    return {
      source: heldRows(async (signal) => ({ readable } = await findParallels(given, signal))),
      look: {
        titles: { query_text: "Your words", rank: "Rank", source: "Document", source_text: "Its words", score: "Score", expect: "Expected by chance" },
        unseen: ["source_start", "source_end"],
        cells: {
          source: (name, row) => (readable.has(name) ? toReader(name, name, row.source_start, row.source_end) : null),
          score: decimals,
          expect: (value) => (value < 0.001 ? "<0.001" : rate(value)),
        },
        summary: (page) => (page.total ? `${counted(page.total, "place")}. Nearly every sentence has a closest one, so a place is a lead, and no sign of copying.` : "No parallel was found."),
      },
    };
  },
  clusters: ({ job }) => ({
    source: clusterRows(job),
    look: {
      isFixed: true,
      titles: { cluster: "Cluster", documents: "Documents", name: "Document", text: "Passage", words: "Words", date: "Date" },
      unseen: ["start", "end", "first"],
      rowClass: (row) => (row.cluster % 2 ? "" : "even"),
      cells: {
        cluster: (cluster) => Object.assign(link(`${cluster}`, `pages/${encodeURIComponent(job)}?cluster=${cluster}`), { title: "Compare its places side by side" }),
        name: (name, row) => toReader(name, name, row.start, row.end),
        text: (text) => clipped(text, 200),
        words: whole,
        date: (date, row) => (row.first ? element("span", "", `${date} `, element("span", "tag", "earliest")) : date ?? ""),
      },
      summary: (page) => (page.total ? `${counted(page.clusters, "cluster")}, with ${counted(page.total, "place")}. A cluster’s number shows its places side by side.` : "No two documents share a passage."),
    },
  }),
  sql: ({ query }) => ({
    source: heldRows((signal) => runQuery(query, signal)),
    look: {
      cells: { __proto__: null, name: readerCell, source: readerCell },
      summary: (page) => `${counted(page.total, "row")}.${page.truncated ? " The query has more, which LIMIT and OFFSET can reach." : ""}`,
    },
  }),
};

function valuesOf(form) {
  const sets = [...form.querySelectorAll(".conditions")].map((set) => [set.dataset.name, conditionsIn(set)]);
  return Object.fromEntries([...new FormData(form), ...sets.map(([name, some]) => [name, some.length ? JSON.stringify(some) : ""])]);
}

function setValues(form, asked) {
  if (asked.has("query")) return putQuery(asked.get("query"));
  form.reset();
  for (const field of form.querySelectorAll("[name]")) if (asked.has(field.name)) field.value = asked.get(field.name);
  for (const select of form.querySelectorAll("select")) select.selectedIndex = Math.max(0, select.selectedIndex);
  for (const set of form.querySelectorAll(".conditions")) setConditions(set, asked.get(set.dataset.name));
}

const views = new Map(Object.keys(QUESTIONS).map((id) => {
  const view = { id, section: find(`#${id}`), form: find(`#${id} form`), tab: find(`[data-view=${id}]`), state: `#view=${id}` };
  view.show = resultsIn(find(".results", view.section), (given, wish) => note(view, given, wish, "replaceState"));
  return [id, view];
}));
let current = null;

/** A pasted text may be a student's, so only the tab's own state has it. */
function note(view, given, { having, order, descending, offset }, how) {
  const all = { ...given, having, order, rising: order && !descending ? "yes" : "", page: offset ? offset / PAGE_ROWS + 1 : "" };
  const state = addressOf(view.id, all);
  const isNew = state !== view.state;
  view.state = state;
  view.tab.href = addressOf(view.id, { ...all, text: "" });
  if (view === current) history[isNew ? how : "replaceState"](state, "", view.tab.href);
}

function pose(view, wish, how) {
  const given = valuesOf(view.form);
  note(view, given, wish, how);
  return view.show({ given, ...QUESTIONS[view.id](given) }, wish);
}

async function showLatestClusters() {
  const [job] = await call("GET", "jobs?kind=clusters&state=done&mine=true&limit=1").catch(() => []);
  const view = views.get("clusters");
  if (!job) return;
  view.form.elements.job.value = job.id;
  pose(view, FROM_THE_START, "replaceState");
}

/** Show what the address names. A view that has it already keeps its rows, and its running query. */
function followAddress() {
  const state = history.state ?? location.hash;
  const asked = new URLSearchParams(state.slice(1));
  const last = current;
  current = views.get(asked.get("view")) ?? views.get("concordance");
  for (const view of views.values()) [view.section.hidden, view.tab.ariaCurrent] = [view !== current, view === current ? "true" : null];
  const [from, to] = [last, current].map((view) => view && find(".pattern", view.form));
  if (from && to && !to.value) to.value = from.value;
  if (state === current.state && asked.size > 1) return;
  if (new URL(current.tab.href).hash === location.hash && !history.state && asked.size > 1) return history.replaceState(current.state, "");
  if (asked.size < 2) return void (current.id === "clusters" && showLatestClusters());
  setValues(current.form, asked);
  const page = Math.min(1e7, Math.max(1, parseInt(asked.get("page")) || 1));
  const wish = { having: asked.get("having") ?? "", order: asked.get("order") ?? "", descending: !asked.has("rising"), offset: (page - 1) * PAGE_ROWS };
  if (current.form.reportValidity()) pose(current, wish, "replaceState");
}

for (const view of views.values()) {
  if (view.id !== "clusters") view.form.onsubmit = (event) => (event.preventDefault(), pose(view, FROM_THE_START, "pushState"));
}
onSubmit(views.get("clusters").form, "Starting…", async (given) => {
  await startJob("clusters", { min_words: Number(given.get("min_words")), date: given.get("date").trim() || null });
});
addEventListener("jobended", ({ detail }) => detail.kind === "clusters" && detail.state === "done" && showLatestClusters());
addEventListener("popstate", followAddress);
addCondition(find("#keyness .conditions"));
followAddress();
