// The concordance, the clusters and the SQL console.

const SHOWN_ROWS = 500;
const SHOWN_CHARS = 1000;

function drawRows(card, { columns, rows }) {
  const shown = (value) => (value !== null && typeof value === "object" ? JSON.stringify(value) : `${value ?? "NULL"}`);
  const cell = (value) => element("td", typeof value === "number" ? "number" : "", shown(value).slice(0, SHOWN_CHARS) + (shown(value).length > SHOWN_CHARS ? "…" : ""));
  const head = element("thead", "", element("tr", "", ...columns.map((name) => element("th", "", name))));
  const body = element("tbody", "", ...rows.slice(0, SHOWN_ROWS).map((row) => element("tr", "", ...row.map(cell))));
  find(".wide-table", card).replaceChildren(element("table", "", head, body));
  find(".wide-table", card).hidden = !rows.length;
}

async function showRows(card, query, params, noun, none) {
  find(".wide-table", card).hidden = true;
  const answer = await call("POST", "sql", { query, params });
  const { length } = answer.rows;
  drawRows(card, answer);
  if (!length) return none;
  return `${answer.truncated ? "Over " : ""}${counted(length, noun)}.${length > SHOWN_ROWS ? ` These are the first ${SHOWN_ROWS}.` : ""}`;
}

onSubmit(find("#concordance"), "Searching…", (given) => {
  const query = "SELECT parse_filename(name) AS source, before, match, after FROM concordance($pattern)";
  return showRows(find("#concordance"), query, { pattern: given.get("pattern") }, "line", "No source has that. Try fewer words, or a * for one of them.");
});

onSubmit(find("#clusters"), "Starting…", async (given) => {
  await startJob("clusters", { date: given.get("date").trim() || null });
});

const form = find("#sql");
const { query } = form.elements;
onSubmit(form, "Running…", () => showRows(form, query.value, {}, "row", "There are no rows."));
query.onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
find("select", form).append(...DATA.recipes.map(([question, sql]) => new Option(question, sql)));
find("select", form).onchange = ({ target }) => target.value && (query.value = target.value);

find("#download").onclick = () => attempt(form, async (say) => {
  say("Running…");
  const sheet = await (await request("POST", "sql?format=csv", { query: query.value })).blob();
  // The mark tells a spreadsheet that it is UTF-8.
  const saving = link("", URL.createObjectURL(new Blob(["\ufeff", sheet], { type: "text/csv" })));
  saving.download = "rows.csv";
  saving.click();
  setTimeout(() => URL.revokeObjectURL(saving.href), 60_000);
});

const schema = find("#schema");
const HELP = "SELECT if(kind = 'column', name, usage) AS name, if(kind = 'column', usage, kind) AS kind, description FROM help ORDER BY help.name";
schema.ontoggle = () => schema.open && attempt(schema, async (say) => (say("Loading…"), void (await showRows(schema, HELP, {}, "row"))));
