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
  const unread = overview && DATA.unread[location.hash.replace("#unread-", "") - 1];
  if (view && !opened.has(view)) opened.set(view, new FindingView(number, Boolean(overview)));
  current = opened.get(view);
  const page = current?.slots ?? (unread && unreadPage(unread));
  fill(document.getElementById("view"), page ? [page.root] : []);
  heading.firstChild.textContent = (view ?? unread)?.name ?? title;
  if (!overview) return;
  overview.hidden = Boolean(page);
  if (page) scrollTo(0, 0);
  else followReviews();
  const from = followedLink && overview.querySelector(`a[href="${followedLink.getAttribute("href")}"]`);
  (page ? page.back.firstElementChild : followedLink?.isConnected ? followedLink : from)?.focus();
}

function unreadPage(file) {
  const page = part("unread");
  page.back.after(unreadCard(file));
  page.handBack.onclick = () => download(unreadCopy(file), file.file, "a student's copy");
  return page;
}

/** All that the overview says of the findings follows their reviews. */
function followReviews() {
  drawAttention(document.getElementById("attention"));
  for (const cell of overview.querySelectorAll("[data-view]")) {
    const number = Number(cell.dataset.view);
    const share = figures(DATA.views[number], standing(number))[cell.dataset.figure];
    cell.dataset.value = share;
    cell.firstChild.textContent = percent(share);
    cell.querySelector("rect").setAttribute("width", `${100 * share}%`);
    cell.classList.toggle("reviewed", isReviewed(number) && cell.dataset.figure === "similarity");
  }
  for (const tag of overview.querySelectorAll("[data-disguise]")) tag.hidden = !standing(Number(tag.dataset.disguise)).some(isDisguised);
  for (const row of overview.querySelectorAll("[data-row]")) followRow(row, Number(row.dataset.row));
  const shares = DATA.views.map((view, number) => shareOf(view, standing(number)));
  const totals = {
    "with-passage": thousands(shares.filter(Boolean).length),
    reviewed: `${thousands([...SHARED.keys()].filter(isReviewed).length)} of ${thousands(shares.length)}`,
    highest: percent(shares.reduce((a, b) => Math.max(a, b), 0)),
  };
  for (const [id, text] of Object.entries(totals)) document.getElementById(id)?.replaceChildren(text);
}

function followRow(row, number) {
  const view = DATA.views[number];
  const passages = standing(number).filter((one) => !one.stock && !one.dismissal && !one.ownSubmission);
  const kinds = Object.keys(KINDS).map((kind) => [shareOf(view, passages.filter((one) => one.kind === kind)), kind]);
  const tags = [...kinds, [figures(view, passages).sameAuthor, "from the authors' own work"]].filter(([share]) => share);
  fill(row.querySelector(".kind-shares"), tags.flatMap(([share, name]) => [" ", element("span", "tag", `${percent(share)} ${name}`)]));
  const count = row.querySelector(".passages");
  count.dataset.value = passages.length;
  count.textContent = thousands(passages.length);
  const groups = [...Map.groupBy(passages.filter((one) => one.counted), countedTo).values()];
  const [main, ...others] = groups.sort((a, b) => shareOf(view, b) - shareOf(view, a));
  const more = others.length ? [" ", element("span", "muted", `and ${others.length} more`)] : [];
  row.querySelector(".main-source")?.replaceChildren(...(main ? sourceOf(view, main[0]) : []), ...more);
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
  if (overview?.contains(link)) followedLink = link;
  location.hash = link.getAttribute("href").slice(1);
});
addEventListener("keydown", (event) => {
  if (!current || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox]), select, textarea, dialog *")) return;
  const step = STEPS[event.key] ?? STEPS[event.key.toLowerCase()];
  if (step) {
    event.preventDefault();
    current.step(step);
  }
  if (event.key === "Escape") current.close();
});
addEventListener("beforeprint", () => current?.drawEverything());
document.getElementById("filter")?.addEventListener("input", filter);
document.getElementById("save")?.addEventListener("click", saveEverything);
document.getElementById("hand-back")?.addEventListener("click", saveStudentsCopies);
addEventListener("reviewed", ({ detail: number }) => {
  opened.get(DATA.views[number])?.follow();
  if (overview && !overview.hidden) followReviews();
});
addEventListener("hashchange", route);
openReviews();
route();
