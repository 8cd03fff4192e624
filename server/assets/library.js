// Browse and search the library, and act on what is selected. The address holds the view.

const PAGE = 50;
const TYPING_MS = 200;
const SHOWN_PROBLEMS = 200;
const card = find("#documents");
const boxes = [...card.querySelectorAll("[type=search]")];
const selected = new Map(); // folders and documents by `keyOf`. It lasts from view to view
const isFolder = (entry) => "documents" in entry;
const keyOf = (entry) => `${isFolder(entry)} ${entry.name}`;
const view = () => ({ folder: "", search: "", words: "", offset: 0, ...Object.fromEntries(new URLSearchParams(location.search)) });
const addressOf = (given) => `library?${new URLSearchParams(Object.entries(given).filter(([, value]) => value))}`.replace(/\?$/, "");
let shown = []; // those that can be selected, each with its box
let listTurn = 0;
let typing;

function folderLink(label, folder) {
  const made = link(element("bdi", "", label), addressOf({ folder }));
  made.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", made.href);
    showView().then(() => find("#trail [aria-current]")?.focus());
  };
  return made;
}

function drawTrail(folder) {
  const steps = folder.match(/[^/\\]*[/\\]|.+/gs) ?? [];
  const links = [folderLink("All folders", ""), ...steps.map((step, at) => folderLink(step.slice(0, -1) || step, steps.slice(0, at + 1).join("")))];
  links.at(-1).ariaCurrent = "location";
  fill(find("#trail"), links);
}

function described(entry, folder) {
  const own = entry.name.slice(folder.length) || entry.name;
  if (isFolder(entry)) return [folderLink(own.slice(0, -1) || own, entry.name), element("span", "muted", `${own.endsWith("#") ? "Collection" : "Folder"} of ${counted(entry.documents, "document")}`)];
  const { name, title, date, author, language, words, metadata, hit } = entry;
  const note = [title && own, author, date, language, counted(words, "word"), ...Object.entries(metadata).map((label) => label.join(": "))];
  const parts = [link(element("bdi", "", title ?? own), readerAddress(name, hit?.start, hit?.end)), element("span", "muted", note.filter(Boolean).join(" · ").slice(0, 300))];
  if (hit) parts.push(Object.assign(element("span", "hit", "… ", hit.before, element("mark", "c4", hit.match), hit.after, " …"), { dir: "auto" }));
  return parts;
}

function entryRow(entry, folder) {
  const box = Object.assign(element("input"), { type: "checkbox", ariaLabel: `Select ${entry.name.slice(folder.length)}` });
  box.onchange = () => select([entry], box.checked);
  if (entry.removable) shown.push([entry, box]);
  return element("li", isFolder(entry) ? "entry folder" : "entry", element("span", "pick", ...(entry.removable ? [box] : [])), element("span", "", ...described(entry, folder)));
}

function whyNone({ folder, search, words }) {
  if (search || words) return `No document ${folder ? "in this folder " : ""}has that.${words ? " A phrase is found only word for word." : ""}`;
  if (folder) return "This folder holds nothing now.";
  return `The library is empty. ${DATA.administers ? "Add some sources above." : "Ask an administrator to add sources."}`;
}

const listEntries = pager(find(".pager", card), PAGE, async (offset) => {
  const { folder, search, words } = view();
  const turn = (listTurn += 1);
  const [path, asked] = search || words ? ["documents", { search, words }] : ["folders", {}];
  const { total, folders = [], documents } = await call("GET", `${path}?${new URLSearchParams({ ...asked, folder, offset, limit: PAGE })}`);
  if (turn !== listTurn) return;
  history.replaceState(null, "", addressOf({ folder, search, words, offset }));
  shown = [];
  const rows = [...folders, ...documents].map((entry) => entryRow(entry, folder));
  fill(find("#entries"), rows.length ? rows : [element("li", "muted", whyNone(view()))]);
  drawTrail(folder);
  select([]);
  return total;
});

function showView() {
  clearTimeout(typing);
  for (const box of boxes) box.value = view()[box.name];
  return attempt(card, () => listEntries(Math.max(0, parseInt(view().offset)) || 0));
}

function select(entries, isOn) {
  for (const entry of entries) isOn ? selected.set(keyOf(entry), entry) : selected.delete(keyOf(entry));
  for (const [entry, box] of shown) if ((box.checked = selected.has(keyOf(entry)))) selected.set(keyOf(entry), entry);
  find("#all").checked = shown.length && shown.every(([, box]) => box.checked);
  find("#all").parentElement.hidden = !shown.length;
  find("#selected").textContent = selected.size ? `${selection().size} selected` : "";
  for (const action of find("#selection").querySelectorAll("button")) action.hidden = !selected.size;
}

/** Without what lies in a folder that is selected too. */
function selection() {
  const every = [...selected.values()];
  const outer = every.filter(isFolder);
  const entries = every.filter((entry) => !outer.some((folder) => folder !== entry && entry.name.startsWith(folder.name)));
  const namesOf = (some) => some.map(({ name }) => name);
  const sent = { folders: namesOf(entries.filter(isFolder)), names: namesOf(entries.filter((entry) => !isFolder(entry))) };
  return { entries, sent, size: counted(entries.reduce((sum, entry) => sum + (entry.documents ?? 1), 0), "document") };
}

const unselect = () => select([...selected.values()], false);

async function removeSelected() {
  const { entries, sent, size } = selection();
  const named = entries.slice(0, 5).map(({ name }) => `\n• ${name}`).join("") + (entries.length > 5 ? `\n• and ${thousands(entries.length - 5)} more` : "");
  if (!(await ask(`Remove ${size} from the library?${named}\n\nLater checks will not find them. Kept checks still show the passages that they found there.`, `Remove ${size}`))) return;
  await startJob("removals", sent);
  unselect();
}

async function listProblems() {
  const problems = await call("GET", "problems");
  const rows = problems.slice(0, SHOWN_PROBLEMS).map(({ name, message }) => element("li", "", element("bdi", "", name), `: ${message}`));
  if (problems.length > SHOWN_PROBLEMS) rows.push(element("li", "", `And ${thousands(problems.length - SHOWN_PROBLEMS)} more.`));
  find("#problems").hidden = !problems.length;
  find("#problems summary").textContent = `Not read, or read only in part: ${counted(new Set(problems.map(({ name }) => name)).size, "file")}`;
  fill(find("#problems ul"), rows);
}

for (const box of boxes) {
  box.oninput = () => {
    history.replaceState(null, "", addressOf({ ...view(), [box.name]: box.value.trim(), offset: 0 }));
    clearTimeout(typing);
    typing = setTimeout(() => attempt(card, () => listEntries(0)), TYPING_MS);
  };
}
find("#all").onchange = ({ target }) => select(shown.map(([entry]) => entry), target.checked);
find("#unselect").onclick = unselect;
find("#remove").onclick = () => attempt(card, removeSelected);
find("#label")?.addEventListener("click", () => {
  const { entries, sent, size } = selection();
  const only = entries.length === 1 && sent.names.length ? entries[0] : null;
  editLabels(only?.name ?? size, sent, only, unselect);
});
find("#problems button")?.addEventListener("click", () => attempt(find("#problems"), () => call("DELETE", "problems").then(listProblems)));
for (const name of ["jobended", "reconnected"]) addEventListener(name, () => attempt(card, async () => void (await Promise.all([listEntries(), listProblems()]))));
addEventListener("popstate", showView);
// An address with a folder or a search asks for the list, and not for the form above it.
showView().then(() => location.search && card.scrollIntoView());
attempt(find("#problems"), listProblems);
