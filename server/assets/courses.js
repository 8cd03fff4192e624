// A card for each course: its teachers, its checks, and how long it keeps them.

const CHECKS_PAGE = 20;
const cards = new Map();
let courses = [];
let people = [];

const labelled = (control, name) => Object.assign(control, { ariaLabel: `${control.textContent}: ${name}` });

function makeCard(id) {
  const card = find("#course").content.firstElementChild.cloneNode(true);
  const path = `courses/${id}`;
  const course = () => courses.find((one) => one.id === id);
  const change = (work) => attempt(card, async () => {
    const said = await work();
    await listCourses();
    return said;
  });
  const submit = (selector, work) => find(selector, card)?.addEventListener("submit", (event) => {
    event.preventDefault();
    change(() => work(new FormData(event.target)));
  });

  submit(".join", async (given) => {
    await call("PUT", `${path}/members/${encodeURIComponent(given.get("person"))}`);
    return `${given.get("person")} was added.`;
  });
  submit(".folder", async (given) => {
    await call("PUT", `${path}/folders/${encodeURIComponent(given.get("name"))}`);
    return "The submissions in that folder are now this course’s.";
  });
  submit(".settings", async (given) => {
    const keep_days = Number(given.get("keep_days")) || null;
    if (keep_days) {
      const { checks, documents } = await call("GET", `${path}/expired?keep_days=${keep_days}`);
      const going = `${counted(checks, "check")} and ${counted(documents, "submission")} in the library are older than that. They will be erased now, for good.`;
      if (checks + documents && !(await ask(going, "Erase them"))) return;
    }
    await call("PATCH", path, { name: given.get("name"), keep_days });
    return "Saved.";
  });
  find(".delete", card).onclick = () => change(async () => {
    if (await ask(`Delete the course “${course().name}”?`, "Delete it")) await call("DELETE", path);
  });

  function checkRow(job) {
    const note = `${counted(job.result.documents, "document")} · ${job.owner} · ${day(job.created)}`;
    const others = courses.filter((one) => one.id !== id);
    const row = (...actions) => item(link(element("bdi", "", job.name), `checks/${job.id}`), note, ...actions);
    if (!others.length || !(DATA.administers || job.owner === DATA.user)) return row();
    const choice = Object.assign(element("select", "", ...others.map((one) => new Option(one.name, one.id))), { ariaLabel: `Another course for ${job.name}` });
    const move = () => change(async () => {
      const { name, keep_days } = courses.find((one) => one.id === choice.value);
      const limit = keep_days ? ` It erases what is older than ${counted(keep_days, "day")}.` : "";
      if (!(await ask(`The teachers of “${name}” will see “${job.name}”.${limit}`, "Move the check"))) return;
      await call("PUT", `courses/${choice.value}/checks/${job.id}`);
      return `Moved to “${name}”.`;
    });
    return row(choice, labelled(button("Move", move), job.name));
  }

  const checks = find(".checks", card);
  const listChecks = pager(find(".pager", card), CHECKS_PAGE, async (offset) => {
    const answer = await request("GET", `jobs?${new URLSearchParams({ kind: "check", state: "done", course: id, offset, limit: CHECKS_PAGE })}`);
    const rows = (await answer.json()).map(checkRow);
    fill(find("ul", checks), rows.length ? rows : [element("li", "muted", "There are none yet.")]);
    return Number(answer.headers.get("X-Total-Count"));
  });
  checks.ontoggle = () => checks.open && attempt(card, () => listChecks());

  function draw() {
    const { name, keep_days, own, teachers, submitters, checks: count } = course();
    const isGeneral = id === "general";
    const manages = DATA.administers || !isGeneral;
    const leave = (person) => labelled(button("Remove", () => change(async () => {
      if (await ask(`${person} will no longer see “${name}”.`, "Remove them")) await call("DELETE", `${path}/members/${encodeURIComponent(person)}`);
    })), person);
    const member = (note) => (person) => item(element("bdi", "", person), note, ...(manages ? [leave(person)] : []));
    const members = [...teachers.map(member("")), ...submitters.map(member("Sends checks here, and sees only their own"))];
    const others = people.filter((one) => ![...teachers, ...submitters].includes(one));
    const kept = keep_days ? `Submissions are erased after ${counted(keep_days, "day")}.` : "Submissions are kept until they are deleted.";
    const role = own ? " Your checks come here when you choose no course." : isGeneral ? " It has every submission of the library that no other course has." : "";
    card.ariaLabel = find("h2 bdi", card).textContent = name;
    find(".pager", card).ariaLabel = `Pages of checks: ${name}`;
    find(".summary", card).textContent = `${counted(count, "check")}. ${kept}${role}`;
    fill(find(".members", card), members.length ? members : [element("li", "muted", "None yet.")]);
    fill(find(".join select", card), [new Option("Choose a person", ""), ...others.map((one) => new Option(one))]);
    for (const part of card.querySelectorAll(".managing")) part.hidden = !manages;
    find(".join", card).hidden ||= !others.length;
    find(".delete", card).hidden = isGeneral;
    // Defaults leave alone what is being typed.
    const { elements } = find(".settings", card);
    elements.name.defaultValue = name;
    elements.keep_days.defaultValue = keep_days ?? "";
    return checks.open && listChecks();
  }

  return { card, draw };
}

async function listCourses() {
  const everyone = DATA.administers ? call("GET", "tokens").then((some) => some.map((one) => one.name)) : call("GET", "teachers");
  [courses, people] = await Promise.all([call("GET", "courses"), everyone]);
  for (const { id } of courses) if (!cards.has(id)) cards.set(id, makeCard(id));
  const shown = courses.map(({ id }) => cards.get(id));
  const place = find("#courses");
  // To put them in again would take the focus away.
  if (!shown.length) fill(place, [element("p", "muted", "You have no course yet. Start one above, or ask a colleague to add you to theirs.")]);
  else if (shown.length !== place.children.length || shown.some(({ card }, at) => card !== place.children[at])) fill(place, shown.map(({ card }) => card));
  await Promise.all(shown.map(({ draw }) => draw()));
}

onSubmit(find("#new"), "Starting it…", async (given) => {
  const { name } = await call("POST", "courses", { name: given.get("name").trim() });
  find("#new").reset();
  await listCourses();
  return `Started “${name}”. Choose it when you check a class.`;
});

attempt(find("#new"), listCourses);
