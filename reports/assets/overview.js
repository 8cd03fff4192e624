// Which view is on the screen. The address ends in its number, so the browser's Back button works.

const overview = document.getElementById("overview");
const heading = document.querySelector("h1");
const title = heading.textContent;
const opened = new Map(); // views keep their chosen passage while another is shown
const STEPS = { n: 1, ArrowRight: 1, p: -1, ArrowLeft: -1 };
let current = null;
let followedLink = null;

function route() {
  const number = overview ? location.hash.slice(1) - 1 : 0;
  const view = DATA.views[number];
  if (view && !opened.has(view)) opened.set(view, new FindingView(number, Boolean(overview)));
  current = opened.get(view);
  fill(document.getElementById("view"), current ? [current.slots.root] : []);
  heading.firstChild.textContent = view ? view.name : title;
  if (!overview) return;
  for (const one of document.querySelectorAll("#overview, #unread")) one.hidden = Boolean(view);
  if (view) scrollTo(0, 0);
  else followReviews();
  (view ? current.slots.back.firstChild : followedLink)?.focus();
}

/** A row shows its finding's figures as they stand, and says so if they are a reader's. */
function followReviews() {
  for (const cell of overview.querySelectorAll("[data-view]")) {
    const view = DATA.views[cell.dataset.view];
    const review = REVIEWS[cell.dataset.view];
    cell.dataset.searched ??= cell.dataset.value;
    const share = review ? figures(view, tally(view, review))[cell.dataset.figure] : Number(cell.dataset.searched);
    cell.dataset.value = share;
    cell.firstChild.textContent = percent(share);
    cell.querySelector("rect").setAttribute("width", `${100 * share}%`);
    cell.classList.toggle("reviewed", Boolean(review) && cell.dataset.figure === "similarity");
    for (const tag of cell.parentNode.querySelectorAll(".kind-share")) tag.hidden = Boolean(review);
  }
  const shares = [...overview.querySelectorAll('[data-figure="similarity"]')].map((cell) => Number(cell.dataset.value));
  document.getElementById("highest")?.replaceChildren(percent(shares.reduce((a, b) => Math.max(a, b), 0)));
  document.getElementById("as-searched").hidden = !overview.querySelector(".reviewed");
}

function filter({ target }) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain(target.value.trim());
  for (const one of document.querySelectorAll(".filtered > *")) one.hidden = !plain(one.textContent).includes(wanted);
}

function sortBy(header) {
  const isNumber = header.matches(".number");
  const isDescending = header.ariaSort ? header.ariaSort === "ascending" : isNumber;
  for (const other of header.parentNode.children) other.ariaSort = null;
  header.ariaSort = isDescending ? "descending" : "ascending";
  const { compare } = new Intl.Collator("en", { numeric: true });
  const order = (a, b) => (isNumber ? a.dataset.value - b.dataset.value : compare(a.textContent.trim(), b.textContent.trim()));
  const [body] = header.closest("table").tBodies;
  const cells = [...body.rows].map((row) => row.cells[header.cellIndex]);
  fill(body, cells.sort((a, b) => (isDescending ? order(b, a) : order(a, b))).map((cell) => cell.parentNode));
}

addEventListener("click", (event) => {
  const header = event.target.closest(".sortable thead th");
  if (header) sortBy(header);
  // In a notebook's frame, a link would be resolved against the notebook's own address.
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!current) followedLink = link;
  location.hash = link.getAttribute("href").slice(1);
});
addEventListener("keydown", (event) => {
  if (!current || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox]), select, textarea")) return;
  const step = STEPS[event.key] ?? STEPS[event.key.toLowerCase()];
  if (step) {
    event.preventDefault();
    current.step(step);
  }
  if (event.key === "Escape") current.close();
});
addEventListener("beforeprint", () => current?.drawEverything());
document.getElementById("filter")?.addEventListener("input", filter);
document.getElementById("save")?.addEventListener("click", saveCopy);
addEventListener("hashchange", route);
route();
