// The files that leave the page. Each is made when it is asked for, of the reviews as they stand.

const BLANK_PAGE = document.documentElement.cloneNode(true); // before anything is drawn
const PATIENCE_MS = 2000; // for colleagues' latest changes

const htmlOf = (page) => `<!doctype html>\n${page.outerHTML}`;
const beCurrent = () => Promise.race([synchronise(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);

async function saveStudentsCopy(number) {
  await beCurrent();
  const view = DATA.views[number];
  if (await mayNameOthers([number])) download(studentsCopy(view, reviewOf(number)), view.file, "a student's copy");
}

async function saveStudentsCopies() {
  await beCurrent();
  if (!(await mayNameOthers([...DATA.views.keys()]))) return;
  const copies = DATA.views.map((view, number) => [view.file, studentsCopy(view, reviewOf(number))]);
  download(zipOf([...copies, ...DATA.unread.map((one) => [one.file, unreadCopy(one)])]), "Students' copies.zip", "the students' reports");
}

/** It asks only if a review names a classmate. */
function mayNameOthers(numbers) {
  const naming = numbers.map((number) => [number, namedIn(DATA.views[number], reviewOf(number))]).filter(([, others]) => others.length);
  if (!naming.length) return true;
  const dialog = document.getElementById("naming");
  fill(dialog.querySelector("ul"), naming.map(([number, others]) => element("li", "", "The review of ", viewLink(number), " names ", element("bdi", "", others.join(", ")), ".")));
  dialog.returnValue = "";
  dialog.onclick = ({ target }) => target.closest("a, button") && dialog.close(target.value ?? "");
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "save")));
}

async function saveEverything() {
  await beCurrent();
  const reviews = Object.fromEntries([...SHARED.keys()].filter(isReviewed).map((number) => [number, SHARED[number].mine]));
  inACopy = allReviews();
  saveReport(BLANK_PAGE.cloneNode(true), { ...DATA, reviews }, BLANK_PAGE.querySelector("h1").textContent, "a whole check");
}

/** Only what is named here goes into it. */
async function saveOneReport(number) {
  if (!overview) return saveEverything();
  await beCurrent();
  const view = structuredClone(DATA.views[number]);
  const comparisons = [];
  for (const piece of view.matches.flatMap(({ whole, pieces }) => [whole, ...pieces])) {
    if (piece.comparison !== null) piece.comparison = comparisons.push(DATA.comparisons[piece.comparison]) - 1;
  }
  for (const source of view.sources) source.peer = null;
  const isSource = (person) => view.sources.some(({ name }) => name?.includes(person));
  const named = [...NAMED].map(([word, people]) => [word, people.filter(isSource)]).filter(([, people]) => people.length);

  const page = BLANK_PAGE.cloneNode(true);
  const main = page.querySelector("main");
  main.replaceChildren(...main.querySelectorAll(":scope > :is(#view, #search, #naming, template, #data)"));
  page.querySelector("#search p span").textContent = view.searched;
  page.querySelector("h1 bdi").textContent = page.querySelector("title").textContent = view.name;
  const data = { views: [{ ...view, text: 0 }], texts: [DATA.texts[view.text]], comparisons, reviews: { 0: SHARED[number].mine } };
  saveReport(page, { ...data, unread: [], named: Object.fromEntries(named) }, view.name, "a report");
}

/** The copy has a review of its own from here on. */
function saveReport(page, data, name, what) {
  const copy = crypto.getRandomValues(new Uint32Array(4)).join("");
  page.querySelector("#data").textContent = JSON.stringify({ ...data, copy, server: null }).replaceAll("<", "\\u003c");
  // The preview's figures know nothing of the review.
  for (const one of page.querySelectorAll("#all-checks, #beside, noscript")) one.remove();
  page.querySelector("main").prepend(element("noscript", "", "Open this file in a browser that runs scripts. Without them it shows no review."));
  download(htmlOf(page), `${name.replace(": ", " - ")}, for staff.html`, what);
}

function download(content, name, what) {
  const link = element("a");
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content], { type: "text/html" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  if (DATA.server) noteExport(what);
}

function noteExport(what) {
  askServer("POST", "exports", { what }).catch(({ message }) => message === NO_ANSWER && setTimeout(noteExport, RETRY_MS.most, what));
}
