// The user's jobs, as the server has them: all in the panel, and each also where it was started.

const LOOK_MS = 700;
const RECENT = { jobs: 50, inPanel: 10, ms: 24 * 3600 * 1000 };
const isOpen = (job) => ["waiting", "running"].includes(job.state);
const erasedNote = (erased) => (erased ? ` Left out, as by people who were erased: ${counted(erased, "file")}.` : "");
const unreadNotes = (failures) => failures.slice(0, 10).map(({ name, cause }) => `\nNot read: ${name} ${cause}`);

function indexed({ added, changed, unchanged, relabelled = 0, erased, failures, warnings }) {
  const same = unchanged - relabelled;
  const more = Math.max(0, failures.length - 10) + Math.max(0, warnings.length - 10);
  return [
    `${counted(added, "document")} added${changed ? `, ${changed} replaced` : ""}${relabelled ? `, ${relabelled} with updated labels` : ""}${same ? `, ${same} already there` : ""}.`,
    erasedNote(erased),
    ...unreadNotes(failures),
    ...warnings.slice(0, 10).map(({ name, message }) => `\n${name}: ${message}`),
    more ? `\nThe Library lists ${thousands(more)} more.` : "",
  ];
}

/** By kind, what a job that is done has to say. */
const RESULTS = {
  check: ({ documents, failed, erased }, id) => [
    `${counted(documents, "document")} checked${failed ? `, and ${failed} could not be read` : ""}. `,
    link("Open the report", `checks/${id}`),
    erasedNote(erased),
  ],
  index: indexed,
  keep: indexed,
  remove: ({ removed }) => [`${counted(removed, "document")} removed from the library.`],
  label: ({ labelled }) => [`${counted(labelled, "document")} labelled.`],
  meaning: () => ["It is on. Checks now find translated and rewritten passages too."],
  attribute: ({ failures, erased }, id) => [link("Open the answers", `pages/${id}`), erasedNote(erased), ...unreadNotes(failures)],
  clusters: ({ clusters }, id) => [clusters ? link(`Open the ${counted(clusters, "cluster")}`, `explore#view=clusters&job=${id}`) : "No two documents share a passage."],
};

/** A change to the library is stored in parts, and to cancel it undoes none. */
const KEEPS_PARTS = " Any documents that it had already added stay in the library.";
const AT_ITS_END = " If it was just ending, it may still have taken effect.";
const CANCELLED = { index: KEEPS_PARTS, keep: KEEPS_PARTS, remove: AT_ITS_END, label: AT_ITS_END };

function howFar({ done, total }) {
  if (total) return `: ${percent(done / total)}`;
  return done ? `: ${counted(done, "document")} so far` : "…";
}

function stateOf(job) {
  if (job.state === "waiting") return [job.ahead ? `Waiting, with ${counted(job.ahead, "job")} ahead` : "Waiting"];
  if (job.state === "running") return [`${job.stage ?? "Starting"}${howFar(job)}`];
  if (job.state === "done") return RESULTS[job.kind]?.(job.result, job.id) ?? ["Done."];
  return [job.state === "failed" ? element("span", "alerting", `Failed. ${job.error}`) : `Cancelled.${CANCELLED[job.kind] ?? ""}`];
}

const otherTabs = new BroadcastChannel("jobs");
const cleared = () => JSON.parse(localStorage.getItem("cleared jobs") ?? "[]");
let knownJobs = null;
let jobsTimer;
let jobsTurn = 0;

function jobRow(job, isInPlace) {
  // A failure shows in the banner, and the row stays as the server has it.
  const cancel = () => call("POST", `jobs/${job.id}/cancel`).then(jobsChanged, lookAtJobs);
  const clear = () => (localStorage.setItem("cleared jobs", JSON.stringify([job.id, ...cleared()].slice(0, RECENT.jobs))), jobsChanged());
  const action = isOpen(job) ? button("Cancel", cancel) : button("Hide", clear, "link");
  action.ariaLabel = `${action.textContent} ${job.name}`;
  const bar = Object.assign(element("progress"), { ariaLabel: `Progress of ${job.name}` });
  const title = element("span", "", element("bdi", "job-name", job.name), element("span", "state", ...stateOf(job)));
  return element("li", "", title, element("span", "row", ...(job.state === "running" ? [bar] : []), ...(isOpen(job) || isInPlace ? [action] : [])));
}

/** A row is made anew only when its job's state changes, so that it keeps the focus. */
function drawJobs(list, jobs, isInPlace) {
  const old = new Map([...list.children].map((row) => [row.dataset.key, row]));
  const rows = jobs.map((job) => {
    const key = `${job.id} ${job.state}`;
    const row = old.get(key) ?? jobRow(job, isInPlace);
    row.dataset.key = key;
    if (isOpen(job)) find(".state", row).replaceChildren(...stateOf(job));
    if (job.total) find("progress", row)?.setAttribute("value", job.done / job.total);
    else find("progress", row)?.removeAttribute("value");
    return row;
  });
  for (const row of old.values()) if (!rows.includes(row)) row.remove();
  rows.forEach((row, at) => list.children[at] === row || list.insertBefore(row, list.children[at] ?? null));
}

/** A list takes the jobs of some kinds, and with `data-about` only those about one check. */
function placeJobs(jobs = knownJobs ?? []) {
  const hidden = cleared();
  const isNews = (job) => !hidden.includes(job.id) && Date.now() - new Date(job.created) < RECENT.ms;
  for (const list of document.querySelectorAll("[data-jobs]")) {
    const { jobs: kinds, about, ended } = list.dataset;
    const here = jobs.filter((job) => kinds.split(" ").includes(job.kind) && (!about || job.about === about));
    drawJobs(list, [...here.filter(isOpen), ...here.filter((job) => !isOpen(job)).slice(0, Number(ended)).filter(isNews)], true);
  }
}

function showJobs(jobs) {
  const open = jobs.filter(isOpen);
  const ended = jobs.filter((job) => !isOpen(job));
  find("#show-jobs").textContent = open.length ? `Jobs (${open.length})` : "Jobs";
  drawJobs(find("#jobs ul"), [...open, ...ended.slice(0, RECENT.inPanel)], false);
  if (!jobs.length) fill(find("#jobs ul"), [element("li", "muted", "You have none.")]);
  placeJobs(jobs);
  const wasEnded = (job) => knownJobs.some(({ id, state }) => id === job.id && state === job.state);
  for (const job of knownJobs ? ended : []) if (!wasEnded(job)) dispatchEvent(new CustomEvent("jobended", { detail: job }));
  knownJobs = jobs;
}

/** It looks again for as long as a job is open or the server is away. */
async function lookAtJobs() {
  clearTimeout(jobsTimer);
  const turn = (jobsTurn += 1);
  const jobs = await call("GET", `jobs?mine=true&limit=${RECENT.jobs}`).catch((error) => error);
  if (turn !== jobsTurn || jobs.status === 401) return;
  if (jobs instanceof Error) return void (jobsTimer = setTimeout(lookAtJobs, 3 * LOOK_MS));
  showJobs(jobs);
  if (jobs.some(isOpen)) jobsTimer = setTimeout(lookAtJobs, LOOK_MS);
}

function jobsChanged() {
  otherTabs.postMessage("changed");
  return lookAtJobs();
}

/** It returns once the server has queued the job. `say` shows the sending of its files. */
async function startJob(path, body, say) {
  const options = {};
  const warn = (event) => event.preventDefault();
  if (body instanceof FormData) {
    requireWithinLimits(body.getAll("files"));
    const stop = new AbortController();
    const bar = Object.assign(element("progress"), { ariaLabel: "Progress of sending" });
    say?.("Sending… ", bar, " ", button("Cancel", () => stop.abort()));
    Object.assign(options, { signal: stop.signal, sent: (done, total) => (bar.value = done / (total || 1)) });
  }
  addEventListener("beforeunload", warn);
  try {
    return await call("POST", path, body, options);
  } finally {
    removeEventListener("beforeunload", warn);
    await jobsChanged();
  }
}

find("#show-jobs").onclick = ({ target }) => {
  find("#jobs").hidden = !find("#jobs").hidden;
  target.ariaExpanded = String(!find("#jobs").hidden);
};
otherTabs.onmessage = lookAtJobs;
for (const name of ["focus", "online", "disconnected"]) addEventListener(name, lookAtJobs);
lookAtJobs();
