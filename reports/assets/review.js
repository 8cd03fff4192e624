// What readers have done to each finding. Every change is saved by itself, and tried until it is.

const STORE = DATA.server ? serverStore : browserStore;
const SHARED = DATA.views.map((_, number) => new SharedReview(DATA.reviews[number]));
const DRAFTS = `echoline unsaved ${location.pathname} ${DATA.server?.user ?? DATA.copy}`;
const RETRY_MS = { first: 1000, most: 8000 };
const LOOK_MS = 5000; // for what colleagues have done
const MERGES = 5; // in a row, before it waits

let exchange = Promise.resolve();
let timer;
let retryMs = RETRY_MS.first;
let trouble = "";
let hasChanged = false;
let inACopy = null; // the reviews as the last copy of the whole page has them

const untouched = (view) => ({ off: [], minWords: view.minWords, quotations: true, dismissed: [], remarks: "" });
const isReviewed = (number) => !isSameReview(SHARED[number].mine, NO_REVIEW);
const allReviews = () => SHARED.map(({ mine }) => essence(mine)).join();

/** With its sources by their numbers in the view. A store has them by keys, which outlast a search. */
function reviewOf(number) {
  const [view, { mine }] = [DATA.views[number], SHARED[number]];
  const off = [...view.sources.keys()].filter((source) => mine.sources.includes(view.sources[source].key));
  return { ...mine, off, minWords: Math.max(view.minWords, mine.minWords) };
}

function changeReview(number, { off, ...fields }) {
  const [view, shared] = [DATA.views[number], SHARED[number]];
  if (off) {
    const elsewhere = shared.mine.sources.filter((key) => !view.sources.some((source) => source.key === key));
    fields.sources = [...elsewhere, ...off.map((source) => view.sources[source].key)];
  }
  if (fields.minWords <= view.minWords) fields.minWords = 0;
  if ("remarks" in fields) fields.remarksBy = DATA.server?.user;
  shared.change(fields);
  saveSoon();
}

function settleConflict(number, choice) {
  SHARED[number].settle(choice);
  saveSoon();
}

function saveSoon() {
  hasChanged = true;
  keepDrafts();
  showSaving();
  clearTimeout(timer);
  if (STORE.delayMs) timer = setTimeout(synchronise, STORE.delayMs, false);
  else synchronise(false);
}

/** One exchange at a time, so that no answer overtakes another. */
function synchronise(shouldRead = true) {
  return (exchange = exchange.then(async () => {
    const failures = [];
    if (shouldRead) await readAll().catch((error) => failures.push(error));
    for (const number of SHARED.keys()) {
      if (failures.at(-1)?.message !== NO_ANSWER) await send(number).catch((error) => failures.push(error));
    }
    trouble = failures[0]?.message ?? "";
    keepDrafts();
    showSaving();
    clearTimeout(timer);
    if (SHARED.some((one) => one.isWaiting)) timer = setTimeout(synchronise, trouble ? retryMs : STORE.delayMs, false);
    else if (DATA.server) timer = setTimeout(() => document.hidden || synchronise(), LOOK_MS);
    retryMs = trouble ? Math.min(2 * retryMs, RETRY_MS.most) : RETRY_MS.first;
  }));
}

async function readAll() {
  (await STORE.read()).forEach((stored, number) => receive(number, stored));
}

function receive(number, stored) {
  if (SHARED[number].receive(stored)) dispatchEvent(new CustomEvent("reviewed", { detail: number }));
}

async function send(number) {
  const shared = SHARED[number];
  for (let turn = 1; shared.isWaiting; turn++) {
    const { outgoing } = shared;
    const isFirstTry = !shared.unanswered.includes(essence(outgoing));
    if (isFirstTry) shared.unanswered.push(essence(outgoing));
    keepDrafts();
    try {
      const kept = await STORE.write(number, outgoing);
      // A source that was erased meanwhile can be off no longer.
      shared.unanswered.push(essence(kept));
      const gone = outgoing.sources.filter((key) => !kept.sources.includes(key));
      shared.change({ sources: shared.mine.sources.filter((key) => !gone.includes(key)) });
      return receive(number, kept);
    } catch (error) {
      if (!(error instanceof StaleReview) || turn === MERGES) throw error;
      if (isFirstTry) shared.unanswered.pop();
      await readAll();
    }
  }
}

/** What is unsaved outlives a reload of this tab, where the browser allows. */
function keepDrafts() {
  const drafts = SHARED.flatMap((shared, number) => (shared.isUnsaved || shared.unanswered.length ? [[DATA.views[number].key, shared]] : []));
  try {
    if (drafts.length) sessionStorage.setItem(DRAFTS, JSON.stringify(drafts));
    else sessionStorage.removeItem(DRAFTS);
  } catch {}
}

function openReviews() {
  let drafts = new Map();
  try {
    drafts = new Map(JSON.parse(sessionStorage.getItem(DRAFTS)));
    if (!DATA.server) browserStore.read().forEach((stored, number) => (SHARED[number] = new SharedReview(stored)));
  } catch {}
  SHARED.forEach((shared, number) => {
    const { base } = shared;
    Object.assign(shared, drafts.get(DATA.views[number].key)).receive(base);
  });
  hasChanged = drafts.size > 0;
  synchronise(false);
}

function showSaving() {
  const status = document.getElementById("saved");
  const isWaiting = SHARED.some((one) => one.isWaiting);
  const disputed = SHARED.findIndex((one) => one.conflicts.length);
  let words = [hasChanged ? STORE.saved : ""];
  if (isWaiting) words = [trouble ? `Not saved yet. ${trouble}${trouble === NO_ANSWER ? " Your changes are still here, and are sent when it is back." : ""}` : "Saving…"];
  else if (disputed >= 0) words = ["Not saved: a change conflicts with another. Choose which to keep in the review of ", viewLink(disputed), "."];
  if (isWaiting && trouble === REFUSALS[401]) words.push(" ", Object.assign(element("a", "", "Sign in again"), { href: "../", target: "_blank" }), ", and come back to this tab.");
  const isAsWritten = SHARED.every(({ mine }, number) => isSameReview(mine, { ...NO_REVIEW, ...DATA.reviews[number] }));
  document.getElementById("beside")?.toggleAttribute("hidden", isAsWritten);
  status.className = (isWaiting ? trouble : disputed >= 0) ? "unsaved" : "muted";
  const next = element("span", "", ...words);
  if (next.textContent !== status.textContent) status.replaceChildren(next);
}

const viewLink = (number) => Object.assign(element("a", "", element("bdi", "", DATA.views[number].name)), { href: `#${number + 1}` });

addEventListener("beforeunload", (event) => SHARED.some((one) => one.isUnsaved) && inACopy !== allReviews() && event.preventDefault());
for (const name of ["online", "focus", "storage"]) addEventListener(name, () => synchronise());
document.addEventListener("visibilitychange", () => synchronise(!document.hidden));
