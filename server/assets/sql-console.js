// The box for SQL. Whatever it held goes into the history before anything replaces it.

const HISTORY = { key: `queries of ${DATA.user}`, most: 100, chars: 1_000_000 };
const SCHEMA = "SELECT if(kind = 'column', name, usage) AS name, if(kind = 'column', usage, kind) AS kind, description FROM help ORDER BY help.name";
const queryBox = find("#sql textarea");
const earlierQueries = () => JSON.parse(localStorage.getItem(HISTORY.key) ?? "[]");
let isTyped = false;

function drawHistory() {
  const row = ({ query, at }) => item(button(element("code", "", clipped(query, 300)), () => (putQuery(query), queryBox.focus()), "link"), day(at));
  const rows = earlierQueries().map(row);
  fill(find("#history ul"), rows.length ? rows : [element("li", "muted", "There are none yet.")]);
}

function rememberQuery(query) {
  isTyped = false;
  if (!query.trim() || query.length > HISTORY.chars) return;
  let chars = 0;
  const all = [{ query, at: Date.now() }, ...earlierQueries().filter((one) => one.query !== query)];
  localStorage.setItem(HISTORY.key, JSON.stringify(all.slice(0, HISTORY.most).filter((one) => (chars += one.query.length) <= HISTORY.chars)));
  drawHistory();
}

function putQuery(query) {
  if (isTyped) rememberQuery(queryBox.value);
  queryBox.value = query;
  find("#fault").hidden = true;
}

/** Show the line of a syntax error with its place marked, and put the caret there. */
function showFault(query, message) {
  const [, line, column] = message.match(/\(line (\d+), column (\d+)\)$/) ?? [];
  const lines = query.split("\n");
  if (lines[line - 1] === undefined) return;
  const before = [...lines[line - 1]].slice(0, column - 1).join("");
  const [, word, after] = lines[line - 1].slice(before.length).match(/^([\p{L}\p{N}_]+|.?)(.*)/su);
  find("#fault").replaceChildren(`Line ${line}: ${before.slice(-60)}`, element("mark", "", word || " "), after.slice(0, 60));
  find("#fault").hidden = false;
  if (queryBox.value !== query) return;
  const at = [...lines.slice(0, line - 1), before].join("\n").length;
  queryBox.focus();
  queryBox.setSelectionRange(at, at + word.length);
}

function runQuery(query, signal) {
  rememberQuery(query);
  find("#fault").hidden = true;
  return call("POST", "sql", { query }, { signal }).catch((error) => {
    showFault(query, error.message);
    throw error;
  });
}

queryBox.oninput = () => (isTyped = true);
queryBox.onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && queryBox.form.requestSubmit();
queryBox.value = earlierQueries()[0]?.query ?? queryBox.value;
addEventListener("pagehide", () => isTyped && rememberQuery(queryBox.value));
// Another tab has run a query, or has signed out and cleared the storage.
addEventListener("storage", ({ key }) => ((isTyped &&= key !== null), drawHistory()));
find("#recipes").append(...DATA.recipes.map(([question, sql]) => new Option(question, sql)));
find("#recipes").onchange = ({ target }) => target.value && putQuery(target.value);
find("#history > p button").onclick = () => (localStorage.removeItem(HISTORY.key), drawHistory());
find("#schema").ontoggle = ({ target }) => target.open && attempt(target, async (say) => {
  say("Loading…");
  find(".wide-table", target).replaceChildren(tableOf(await call("POST", "sql", { query: SCHEMA })));
  find(".wide-table", target).hidden = false;
});
drawHistory();
