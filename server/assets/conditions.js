// The choice of documents, as rows of a field, a test and a value.

// Of the first documents only, since a library may have millions. Any other field can be typed.
const SOME_FIELDS = "SELECT DISTINCT unnest(map_keys(metadata)) FROM (SELECT metadata FROM documents LIMIT 2000) ORDER BY 1 LIMIT 200";
const COMMON_FIELDS = ["name", "author", "year", "date", "title", "language"];

function addCondition(set, { field = "name", test = "has", value = "" } = {}) {
  const row = part("condition");
  [row.field.value, row.test.value, row.value.value] = [field, test, value];
  (row.test.onchange = () => (row.value.disabled = row.test.value === "is missing"))();
  row.remove.onclick = () => (row.root.remove(), find(":scope > p button", set).focus());
  find(":scope > div", set).append(row.root);
  return row;
}

const conditionsIn = (set) => [...set.querySelectorAll(".condition")].map(({ children: [field, test, value] }) => (
  { field: field.value.trim(), test: test.value, value: value.disabled ? "" : value.value }
));

/** An address may have been cut short or edited. */
function setConditions(set, json) {
  find(":scope > div", set).replaceChildren();
  try {
    for (const one of JSON.parse(json || "[]")) addCondition(set, one);
  } catch {
    addCondition(set); // which must be filled in, or the rows would be of other documents than were meant
  }
}

function suggestFields(names) {
  fill(find("#fields"), [...new Set([...COMMON_FIELDS, ...names])].map((name) => new Option(name)));
}

let hasAskedFields = false;
document.addEventListener("focusin", ({ target }) => {
  if (hasAskedFields || !target.matches("[list=fields]")) return;
  hasAskedFields = true;
  call("POST", "sql", { query: SOME_FIELDS }).then(({ rows }) => suggestFields(rows.flat()), () => (hasAskedFields = false));
});
suggestFields([]);
for (const set of document.querySelectorAll(".conditions")) find(":scope > p button", set).onclick = () => addCondition(set).value.focus();
