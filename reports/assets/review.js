// What a reader has done to each finding. The browser or the server remembers it, and a saved copy holds it.

const BLANK_PAGE = document.documentElement.cloneNode(true); // before any view is drawn
const STORAGE_KEY = `echoline ${DATA.id}`;

// A sandboxed frame, as in a notebook, has no storage.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const AS_SAVED = JSON.stringify(DATA.reviews);
const REVIEWS = (DATA.server ? null : withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY)))) ?? DATA.reviews;

const untouched = (view) => ({ off: [], minWords: view.minWords, quotations: true, dismissed: [], remarks: "" });

function remember(number, review) {
  if (JSON.stringify(review) === JSON.stringify(untouched(DATA.views[number]))) delete REVIEWS[number];
  else REVIEWS[number] = review;
  if (DATA.server) return send(number, review);
  const isAsSaved = JSON.stringify(REVIEWS) === AS_SAVED;
  withStorage((storage) => (isAsSaved ? storage.removeItem(STORAGE_KEY) : storage.setItem(STORAGE_KEY, JSON.stringify(REVIEWS))));
}

const onServer = new Map(Object.entries(JSON.parse(AS_SAVED)));
let sending = Promise.resolve();
let unsaved = 0;

const content = ({ off, minWords, quotations, dismissed, remarks }) => ({
  off, minWords, quotations, remarks, dismissed: dismissed.map(({ first, words, reason }) => ({ first, words, reason })),
});

/** One at a time. The server refuses a change to a revision that someone else has replaced. */
function send(number, review) {
  const status = document.getElementById("saved");
  unsaved += 1;
  sending = sending.then(async () => {
    const known = onServer.get(`${number}`) ?? untouched(DATA.views[number]);
    try {
      if (JSON.stringify(content(known)) !== JSON.stringify(content(review))) {
        status.textContent = "Saving…";
        const body = JSON.stringify({ query: DATA.server.queries[number], revision: known.revision ?? 0, ...content(review) });
        const answer = await fetch(DATA.server.address, { method: "PUT", headers: { "Content-Type": "application/json" }, body });
        const said = await answer.json();
        if (!answer.ok) throw new Error(said.detail);
        onServer.set(`${number}`, said);
        status.className = "muted";
        status.textContent = "Saved.";
      }
    } catch (error) {
      status.className = "alerting";
      status.textContent = `Not saved. ${error instanceof TypeError ? "The server does not answer." : error.message}`;
      status.scrollIntoView();
    }
    unsaved -= 1;
  });
}
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

function saveCopy() {
  download(BLANK_PAGE.cloneNode(true), { ...DATA, reviews: REVIEWS }, BLANK_PAGE.querySelector("h1").textContent);
}

/** Only what is named here goes into it. reports/anonymity.py has made the view. */
function saveForStudent({ handback, matches }, review) {
  const view = structuredClone(handback);
  view.matches = view.matches.filter(({ whole }, index) => whole.stock || !review.off.includes(matches[index].whole.source));
  const comparisons = [];
  for (const piece of view.matches.flatMap(({ whole, pieces }) => [whole, ...pieces])) {
    if (piece.comparison !== null) piece.comparison = comparisons.push(DATA.comparisons[piece.comparison]) - 1;
  }
  const texts = [DATA.texts[view.text]];
  const views = [{ ...view, text: 0 }];

  const page = BLANK_PAGE.cloneNode(true);
  const main = page.querySelector("main");
  main.replaceChildren(...main.querySelectorAll(":scope > :is(#view, #search, template, #data)"));
  page.querySelector("#search p span").textContent = view.searched;
  page.querySelector("h1 bdi").textContent = page.querySelector("title").textContent = view.name;
  download(page, { views, texts, comparisons, reviews: { 0: { ...review, off: [], switchedOff: review.off.length } } }, view.name);
}

function download(page, data, name) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("");
  page.querySelector("#data").textContent = JSON.stringify({ ...data, id, server: null }).replaceAll("<", "\\u003c");
  page.querySelector("#served")?.remove();
  // The preview's figures know nothing of the review.
  for (const preview of page.querySelectorAll("noscript")) preview.remove();
  page.querySelector("main").prepend(element("noscript", "", "Open this file in a browser that runs scripts."));
  const link = element("a");
  link.href = URL.createObjectURL(new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" }));
  link.download = `${name.replace(": ", " - ")}, reviewed.html`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
