// Start a check, and list those that are kept.

const KEPT_PAGE = 20;
const checking = find("#check");
const kept = find("#kept");
let keptTurn = 0;

function keptRow(job) {
  const { documents, failed } = job.result;
  const act = (label, work) => Object.assign(button(label, () => attempt(kept, work)), { ariaLabel: `${label}: ${job.name}` });
  const actions = [];
  if (DATA.reviews) actions.push(link("Students’ reports (ZIP)", `api/checks/${job.id}/reports.zip`));
  if (DATA.reviews) actions.push(act("Add to the library", () => addToLibrary(job)));
  if (DATA.administers || job.owner === DATA.user) actions.push(act("Delete", () => deleteCheck(job)));
  const note = [counted(documents, "document") + (failed ? `, and ${failed} that could not be read` : ""), job.owner, day(job.created)];
  return item(link(element("bdi", "", job.name), `checks/${job.id}`), note.join(" · "), ...actions);
}

async function addToLibrary(job) {
  if (await ask(`Later checks will be held against the texts of “${job.name}”.`, "Add them")) await startJob(`checks/${job.id}/keep`);
}

async function deleteCheck(job) {
  if (!(await ask(`Delete “${job.name}”, with its reports, dismissals and remarks?`, "Delete the check"))) return;
  await call("DELETE", `jobs/${job.id}`);
  await Promise.all([listKept(), jobsChanged()]);
  return `Deleted “${job.name}”.`;
}

const listKept = pager(find(".pager", kept), KEPT_PAGE, async (offset) => {
  const search = find("[type=search]", kept).value;
  const turn = (keptTurn += 1);
  const answer = await request("GET", `jobs?${new URLSearchParams({ kind: "check", state: "done", search, offset, limit: KEPT_PAGE })}`);
  const rows = (await answer.json()).map(keptRow);
  if (turn !== keptTurn) return;
  const none = search ? "No check has that in its name." : "There are none yet. Check a text above, and it is kept here until you delete it.";
  fill(find("#kept-list"), rows.length ? rows : [element("li", "muted", none)]);
  return Number(answer.headers.get("X-Total-Count"));
});

onSubmit(checking, "Sending…", async (given, say) => {
  // As a file, since a form's field holds only a megabyte.
  if (given.get("text").trim()) given.append("files", new Blob(["\ufeff", given.get("text")]), "Pasted text.txt");
  given.delete("text");
  if (!given.has("files")) throw new Error("There is nothing to check. Choose some files, or paste a text.");
  given.set("peers", given.has("peers"));
  given.set("name", given.get("name").trim() || `Check of ${day(Date.now())}`); // a file's name may be a student's
  await startJob("checks", given, say);
  checking.reset();
});

onSubmit(find("#attribute"), "Sending…", async (given, say) => {
  if (!given.has("files")) throw new Error("Choose some files first.");
  await startJob("attributions", given, say);
  find("#attribute").reset();
});

onSubmit(find("#meaning"), "Starting…", async () => void (await startJob("meaning")));

find("[type=search]", kept).oninput = () => attempt(kept, () => listKept(0));
addEventListener("jobended", () => attempt(kept, () => listKept()));
attempt(kept, () => listKept());
