// Start a check, and list those that are kept.

const KEPT_PAGE = 20;
const checking = find("#check");
const kept = find("#kept");
const courseChoice = find("select", kept);
let keptTurn = 0;

function keptRow(job) {
  const { documents, failed } = job.result;
  const act = (label, work) => Object.assign(button(label, () => attempt(row, work)), { ariaLabel: `${label}: ${job.name}` });
  const actions = [];
  if (DATA.reviews) actions.push(link("Students’ reports (ZIP)", `api/checks/${job.id}/reports.zip`));
  if (DATA.reviews && job.in_library < documents) actions.push(act("Add to the library", () => addToLibrary(job)));
  if (DATA.administers || job.owner === DATA.user) actions.push(act("Delete", () => deleteCheck(job)));
  const course = [...courseChoice.options].find(({ value }) => value === job.course)?.text;
  const note = [counted(documents, "document") + (failed ? `, and ${failed} that could not be read` : ""), courseChoice.length > 2 && course, job.owner, day(job.created)];
  const row = item(link(element("bdi", "", job.name), `checks/${job.id}`), note.filter(Boolean).join(" · "), ...actions);
  if (job.in_library) find(".muted", row).append(" · ", link(`${thousands(job.in_library)} in the library`, `library?${new URLSearchParams({ folder: job.folder })}`));
  const jobs = Object.assign(element("ul", "items jobs"), { ariaLive: "polite" });
  Object.assign(jobs.dataset, { jobs: "keep", about: job.id, ended: 1 });
  row.append(Object.assign(element("p", "outcome"), { role: "status" }), jobs);
  return row;
}

async function addToLibrary(job) {
  const question = `Later checks will be held against the texts of “${job.name}”. Teachers of other courses will see the shared words, and not whose they are.`;
  if (await ask(question, "Add them")) await startJob(`checks/${job.id}/keep`);
}

async function deleteCheck({ id, name, folder }) {
  // A colleague may have added it since the list was drawn.
  const { total } = DATA.reviews ? await call("GET", `documents?${new URLSearchParams({ folder, limit: 1 })}`) : {};
  const stays = total ? `\n\nThe library has ${counted(total, "text")} from it, which later checks will still find.` : "";
  const answer = await ask(`Delete “${name}”, with its reports, dismissals and remarks?${stays}`, "Delete the check", total ? "Remove those from the library too" : "");
  if (!answer) return;
  if (answer.also) await startJob("removals", { folders: [folder] });
  await call("DELETE", `jobs/${id}`);
  await attempt(kept, async () => {
    await Promise.all([listKept(), jobsChanged()]);
    const place = link("the library", `library?${new URLSearchParams({ folder })}`);
    return [`Deleted “${name}”.`, ...(total && !answer.also ? [" Its texts are still in ", place, "."] : [])];
  });
  find(".outcome", kept).scrollIntoView({ block: "center" });
}

const listKept = pager(find(".pager", kept), KEPT_PAGE, async (offset) => {
  const search = find("[type=search]", kept).value;
  const turn = (keptTurn += 1);
  const answer = await request("GET", `checks?${new URLSearchParams({ course: courseChoice.value, search, offset, limit: KEPT_PAGE })}`);
  const rows = (await answer.json()).map(keptRow);
  if (turn !== keptTurn) return;
  const none = search ? "No check has that in its name." : "There are none yet. Check a text above, and it is kept here until you delete it.";
  fill(find("#kept-list"), rows.length ? rows : [element("li", "muted", none)]);
  placeJobs();
  return Number(answer.headers.get("X-Total-Count"));
});

/** Options stay from one check to the next, so they must show even when they are folded away. */
function noteOptions() {
  const fields = [...checking.querySelectorAll("details :is(input, textarea)")];
  const changed = fields.filter((one) => (one.type === "checkbox" ? one.checked !== one.defaultChecked : one.value.trim())).length;
  find("summary", checking).textContent = changed ? `Options (${changed} changed)` : "Options";
}

onSubmit(checking, "Sending…", async (given, say) => {
  // As a file, since a form's field holds only a megabyte.
  if (given.get("text").trim()) given.append("files", new Blob(["\ufeff", given.get("text")]), "Pasted text.txt");
  given.delete("text");
  if (!given.has("files")) throw new Error("There is nothing to check. Choose some files, or paste a text.");
  given.set("peers", given.has("peers"));
  given.set("name", given.get("name").trim() || `Check of ${day(Date.now())}`); // a file's name may be a student's
  // The course stays, for the late essay that comes next.
  await sendThenClear(checking, ["text", "name"], () => startJob("checks", given, say));
});

onSubmit(find("#attribute"), "Sending…", async (given, say) => {
  if (!given.has("files")) throw new Error("Choose some files first.");
  await sendThenClear(find("#attribute"), ["claimed"], () => startJob("attributions", given, say));
});

onSubmit(find("#meaning"), "Starting…", async () => void (await startJob("meaning")));

async function refresh() {
  // What the card says of the last deletion stays.
  await listKept().catch(() => {});
  const status = await call("GET", "status").catch(() => null);
  if (status && find("#library-size")) find("#library-size").textContent = counted(status.documents, "document");
}

find("[role=search]", kept).oninput = () => attempt(kept, () => listKept(0));
find("details", checking).oninput = noteOptions;
addEventListener("jobended", refresh);
addEventListener("reconnected", () => attempt(kept, refresh));
attempt(kept, () => listKept());
