// What the pages share: calls of the API, forms that say how they went, and jobs.

const find = (selector, within = document) => within.querySelector(selector);
const pause = (seconds) => new Promise((resume) => setTimeout(resume, 1000 * seconds));
const isOpen = (job) => ["waiting", "running"].includes(job.state);
const day = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** A document's id has more digits than a number can hold. */
const exactly = (_, value, raw) => (Number.isInteger(value) && !Number.isSafeInteger(value) ? (raw?.source ?? value) : value);

async function request(method, path, body) {
  const isJson = body && !(body instanceof FormData);
  const answer = await fetch(`api/${path}`, {
    method,
    headers: isJson ? { "Content-Type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Error("The server does not answer, or the files were too large for it. If it was stopped, start it again and open its new link.");
  });
  if (answer.ok) return answer;
  const refusal = await answer.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `The server answered ${answer.status}.`, { cause: refusal });
}

async function call(...given) {
  return JSON.parse((await (await request(...given)).text()) || "null", exactly);
}

/** Run some work, and show in a card what it says, or why it failed. */
async function attempt(card, work) {
  const outcome = find(".outcome", card);
  const say = (...parts) => outcome.replaceChildren(...parts);
  outcome.classList.remove("alerting");
  try {
    say(...[(await work(say)) ?? ""].flat());
  } catch (error) {
    outcome.classList.add("alerting");
    say(error.message);
  }
}

function onSubmit(form, busy, work) {
  let isBusy = false;
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await attempt(form, (say) => (say(busy), work(new FormData(form), say)));
    isBusy = false;
  });
}

function button(label, act, className = "") {
  const made = element("button", className, label);
  made.type = "button";
  made.onclick = act;
  return made;
}

function link(label, address) {
  const made = element("a", "", label);
  made.href = address;
  return made;
}

const item = (title, note, ...actions) => element("li", "", element("span", "", title, element("span", "muted", note)), element("span", "row", ...actions));

function progressOf(job) {
  const bar = element("progress");
  bar.ariaLabel = job.state === "waiting" ? "Waiting for another job" : "Progress";
  if (job.total) bar.value = job.done / job.total;
  return bar;
}

/** Show a job until it ends, and give its result. */
async function followed(job, say) {
  const place = element("span", "", `${job.name} `, element("span"), " ");
  say(place, button("Cancel", () => call("POST", `jobs/${job.id}/cancel`)));
  for (; isOpen(job); job = await call("GET", `jobs/${job.id}`)) {
    place.firstElementChild.replaceChildren(progressOf(job));
    await pause(0.3);
  }
  if (job.state !== "done") throw new Error(job.error ?? "It was cancelled.");
  return job.result;
}

const erasedNote = (erased) => (erased ? ` Left out, as by people who were erased: ${counted(erased, "file")}.` : "");

function indexed({ added, changed, unchanged, relabelled = 0, erased, failures, warnings }) {
  const same = unchanged - relabelled;
  return [
    `${counted(added, "document")} added${changed ? `, ${changed} replaced` : ""}${relabelled ? `, ${relabelled} with updated labels` : ""}${same ? `, ${same} already there` : ""}.`,
    erasedNote(erased),
    ...failures.slice(0, 10).map(({ name, cause }) => `\nNot read: ${name}: ${cause}`),
    ...warnings.slice(0, 10).map(({ name, message }) => `\n${name}: ${message}`),
  ];
}

onSubmit(find("#add"), "Sending…", async (given, say) => {
  const result = await followed(await call("POST", "documents", given), say);
  find("#add").reset();
  dispatchEvent(new Event("added"));
  return indexed(result);
});

for (const zone of document.querySelectorAll(".drop")) {
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    zone.classList.remove("over");
    find("input", zone).files = event.dataTransfer.files;
  };
}
// A file that misses its zone must not replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
