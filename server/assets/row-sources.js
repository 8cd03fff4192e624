// Where a table's rows come from. `page` gives those from an offset, and `sheet` all of them as CSV.
// Both take `having`, `order` and `descending`, so that a download has the rows that are shown.

const PAGE_ROWS = 50;
const cellText = (value) => (value !== null && typeof value === "object" ? JSON.stringify(value) : `${value ?? ""}`);
const folded = (text) => text.toLowerCase().replace(/\s+/g, " ");

/** The server filters and sorts. Counts cost as much for one page as for many, so they come in blocks. */
function countedRows(question, blockRows) {
  const asked = ({ having, order, descending }) => ({ ...question, having, ...(order ? { order, descending } : {}) });
  let block = {};
  return {
    async page(wish, signal) {
      const offset = wish.offset - (wish.offset % blockRows);
      const body = { ...asked(wish), offset, limit: blockRows };
      const key = JSON.stringify(body);
      if (block.key !== key) block = { key, ...(await call("POST", "tables", body, { signal })) };
      const whole = block.rows.length === block.total ? block.rows : null;
      return { ...block, whole, rows: block.rows.slice(wish.offset - offset).slice(0, PAGE_ROWS) };
    },
    sheet: (wish, signal) => request("POST", "tables?format=csv", asked(wish), { signal }),
  };
}

/** The question is asked once, and its answer is held here. */
function heldRows(load) {
  let answer;
  function chosen({ having, order, descending }) {
    const rows = answer.rows.filter((row) => !having || row.some((value) => folded(cellText(value)).includes(folded(having))));
    const at = answer.columns.indexOf(order);
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const rising = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : compare(cellText(a), cellText(b)));
    if (at >= 0) rows.sort(({ [at]: a }, { [at]: b }) => (a === null) - (b === null) || rising(a, b) * (descending ? -1 : 1));
    return rows;
  }
  return {
    async page(wish, signal) {
      answer ??= await load(signal);
      const rows = chosen(wish);
      return { ...answer, total: rows.length, rows: rows.slice(wish.offset, wish.offset + PAGE_ROWS) };
    },
    sheet: (wish, signal) => request("POST", "sheet", { columns: answer.columns, rows: chosen(wish) }, { signal }),
  };
}

function clusterRows(job) {
  const get = (send, asked, signal) => send("GET", `clusters/${encodeURIComponent(job)}?${new URLSearchParams(asked)}`, undefined, { signal });
  return {
    page: ({ having, offset }, signal) => get(call, { having, offset, limit: PAGE_ROWS }, signal),
    sheet: ({ having }, signal) => get(request, { having, format: "csv" }, signal),
  };
}
