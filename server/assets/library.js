// Browse, label and remove the sources.

const PAGE = 50;
const SHOWN_CHARS = 50_000;
const card = find("#documents");
const dialog = find("#document");
const pathOf = (name) => `documents/${encodeURIComponent(name)}`;
let offset = 0;
let asked = 0;
let labelled = null; // the document that the dialog shows

async function listDocuments() {
  const search = find("input", card).value;
  const turn = (asked += 1);
  const { total, documents } = await call("GET", `documents?${new URLSearchParams({ search, offset, limit: PAGE })}`);
  if (turn !== asked) return;
  if (offset && !documents.length) return (offset = 0), listDocuments();
  const none = search ? "No name, title or author has that. Try fewer letters." : DATA.administers ? "The library is empty. Add some sources above." : "The library is empty. Ask an administrator to add sources.";
  fill(find("ul", card), documents.length ? documents.map(documentRow) : [element("li", "muted", none)]);
  find("#range").textContent = total ? `${thousands(offset + 1)} to ${thousands(offset + documents.length)} of ${thousands(total)}` : "";
  find("#earlier").hidden = !offset;
  find("#later").hidden = offset + PAGE >= total;
}

function documentRow({ name, title, date, author, language, words, metadata }) {
  const note = [title && name, author, date, language, counted(words, "word"), ...Object.entries(metadata).map((label) => label.join(": "))];
  const remove = () => attempt(card, async () => {
    if (!confirm(`Remove “${name}” from the library?`)) return;
    await call("DELETE", pathOf(name));
    await listDocuments();
    return `Removed ${name}.`;
  });
  const opener = button(element("bdi", "", title ?? name), () => attempt(card, () => show(name)), "link");
  return item(opener, note.filter(Boolean).join(" · ").slice(0, 300), ...(DATA.administers ? [button("Remove", remove)] : []));
}

async function show(name) {
  const { text, author, metadata } = await call("GET", pathOf(name));
  const { elements } = find("form", dialog);
  // A label that one line cannot hold is not offered, and stays as it is.
  const fits = ([key, value]) => !/[=\n\r]/.test(key) && !/[\n\r]/.test(value);
  labelled = { name, rest: Object.entries(metadata).filter((label) => !fits(label)) };
  find("#document-name").textContent = name;
  elements.author.value = author ?? "";
  elements.metadata.value = Object.entries(metadata).filter(fits).map((label) => label.join(" = ")).join("\n");
  find("#document-text").textContent = text.slice(0, SHOWN_CHARS) + (text.length > SHOWN_CHARS ? "\n\n… (only the opening is shown)" : "");
  find(".outcome", dialog).replaceChildren();
  dialog.showModal();
}

onSubmit(find("form", dialog), "Saving…", async (given) => {
  const labels = given.get("metadata").split("\n").filter((line) => line.trim()).map((line) => {
    const [, key, value] = line.trim().match(/^([^=]+)=(.*)/) ?? [];
    if (!key) throw new Error(`Write “${line.trim()}” as key = value.`);
    return [key.trim(), value.trim()];
  });
  await call("PATCH", pathOf(labelled.name), { author: given.get("author").trim() || null, metadata: Object.fromEntries([...labelled.rest, ...labels]) });
  await listDocuments();
  dialog.close();
});

async function listProblems() {
  const problems = await call("GET", "problems");
  find("#problems").hidden = !problems.length;
  fill(find("#problems ul"), problems.map(({ name, message }) => element("li", "", element("bdi", "", name), `: ${message}`)));
}

const turnTo = (place) => attempt(card, () => ((offset = place), listDocuments()));
const load = () => attempt(card, async () => void (await Promise.all([listDocuments(), listProblems()])));
find("input", card).oninput = () => turnTo(0);
find("#earlier").onclick = () => turnTo(offset - PAGE);
find("#later").onclick = () => turnTo(offset + PAGE);
find("#close").onclick = () => dialog.close();
find("#problems button")?.addEventListener("click", () => attempt(find("#problems"), () => call("DELETE", "problems").then(listProblems)));
addEventListener("jobended", load);
load();
