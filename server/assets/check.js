// Start a check, and list those that are kept.

const kept = find("#kept");
const rows = new Map(); // a row is drawn anew only when its job changes, so that it keeps the focus
let timer;

function checkRow(job) {
  const act = (work) => () => attempt(kept, work);
  const actions = [];
  if (job.state === "done" && DATA.reviews) actions.push(link("Students’ reports (ZIP)", `api/checks/${job.id}/reports.zip`));
  if (job.state === "done" && DATA.administers) {
    actions.push(button("Add to the library", act(async (say) => {
      if (!confirm(`Later checks will be held against the texts of “${job.name}”. Add them?`)) return;
      return indexed(await followed(await call("POST", `checks/${job.id}/keep`), say));
    })));
  }
  if (isOpen(job)) actions.push(progressOf(job));
  if (DATA.administers || job.owner === DATA.user) {
    actions.push(button(isOpen(job) ? "Cancel" : "Delete", act(async () => {
      if (!isOpen(job) && !confirm(`Delete “${job.name}”, with its texts, dismissals and remarks?`)) return;
      await (isOpen(job) ? call("POST", `jobs/${job.id}/cancel`) : call("DELETE", `jobs/${job.id}`));
      await listChecks();
    })));
  }
  const states = {
    waiting: () => "Waiting for another job",
    running: () => "Checking",
    cancelled: () => "Cancelled",
    failed: () => `Failed: ${job.error}`,
    done: ({ documents, failed }) => counted(documents, "document") + (failed ? `, and ${failed} that could not be read` : ""),
  };
  const name = element("bdi", "", job.name);
  return item(job.state === "done" ? link(name, `checks/${job.id}`) : name, `${states[job.state](job.result)} · ${job.owner}, ${day(job.created)}`, ...actions);
}

async function listChecks() {
  const jobs = (await call("GET", "jobs")).filter((job) => job.kind === "check");
  const list = find("ul", kept);
  const shown = jobs.map((job) => {
    const key = `${job.id} ${job.state}`;
    if (!rows.has(key)) rows.set(key, checkRow(job));
    find("progress", rows.get(key))?.replaceWith(progressOf(job));
    return rows.get(key);
  });
  if (!shown.length) fill(list, [element("li", "muted", "There are none yet. Check a text above, and it is kept here until you delete it.")]);
  else if (shown.length !== list.children.length || shown.some((row, at) => row !== list.children[at])) fill(list, shown);
  clearTimeout(timer);
  if (jobs.some(isOpen)) timer = setTimeout(() => attempt(kept, listChecks), 500);
}

onSubmit(find("#check"), "Sending…", async (given, say) => {
  const files = given.getAll("files").filter((file) => file.name);
  given.delete("files");
  for (const file of files) given.append("files", file);
  if (given.get("text").trim()) given.append("files", new Blob(["\ufeff", given.get("text")]), "Pasted text.txt");
  given.delete("text");
  given.set("peers", given.has("peers"));
  given.set("name", given.get("name").trim() || `Check of ${day(Date.now())}`); // a file's name may be a student's
  const job = await call("POST", "checks", given);
  await listChecks();
  const { erased } = await followed(job, say);
  find("#check").reset();
  await listChecks();
  return ["Done. ", link("Open the report", `checks/${job.id}`), erasedNote(erased)];
});

onSubmit(find("#attribute"), "Sending…", async (given, say) => {
  const job = await call("POST", "attributions", given);
  const { failures, erased } = await followed(job, say);
  return [link("Open the answers", `pages/${job.id}`), erasedNote(erased), ...failures.map(({ name, cause }) => ` Not read: ${name} ${cause}`)];
});

onSubmit(find("#meaning"), "Starting…", async (_, say) => {
  await followed(await call("POST", "meaning"), say);
  return "It is on. Checks now find translated and rewritten passages too.";
});

attempt(kept, listChecks);
