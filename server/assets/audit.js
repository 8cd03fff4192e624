// Who opened, exported or erased what.

const AUDIT_PAGE = 50;
const audit = find("#audit");
let auditTurn = 0;

function entryRow({ at, person, action, what, job, title, document, course }) {
  const name = title ?? document;
  const which = name ? [": ", element("bdi", "", name)] : job ? [` (${job.slice(0, 6)}, no longer kept)`] : [];
  return item(element("span", "", element("b", "", element("bdi", "", person)), ` ${action} ${what}`, ...which), [day(at), course].filter(Boolean).join(" · "));
}

const listEntries = pager(find(".pager", audit), AUDIT_PAGE, async (offset) => {
  const [search, action] = [find("input", audit).value, find("select", audit).value];
  const turn = (auditTurn += 1);
  const { total, entries } = await call("GET", `audit?${new URLSearchParams({ search, offset, limit: AUDIT_PAGE, ...(action && { action }) })}`);
  if (turn !== auditTurn) return;
  fill(find("ul", audit), total ? entries.map(entryRow) : [element("li", "muted", "Nothing of that kind has happened.")]);
  return total;
});

audit.oninput = () => attempt(audit, () => listEntries(0));
attempt(audit, () => listEntries());
