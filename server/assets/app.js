// What the pages share: forms that say how they went, lists, questions, and signing out.

const find = (selector, within = document) => within.querySelector(selector);
const day = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
const megabytes = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${thousands(Math.round(bytes / 1e5) / 10)} MB`);
const readerAddress = (name, start, end) => `read?${new URLSearchParams(start === undefined ? { name } : { name, start, end })}`;

/** Run some work, and show in a card what it says, or why it failed. */
async function attempt(card, work) {
  const outcome = find(".outcome", card);
  const say = (...parts) => outcome.replaceChildren(...parts);
  outcome.classList.remove("alerting");
  try {
    say(...[(await work(say)) ?? ""].flat());
  } catch (error) {
    outcome.classList.toggle("alerting", error.name !== "AbortError");
    say(error.message);
  }
}

/** Its main button is off until the server has answered, so that no press is dropped unseen. */
function onSubmit(form, busy, work) {
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.dataset.busy) return;
    const pressed = event.submitter ?? {};
    form.dataset.busy = pressed.ariaDisabled = "true";
    await attempt(form, (say) => (say(busy), work(new FormData(form), say)));
    delete form.dataset.busy;
    pressed.ariaDisabled = null;
  });
}

function button(label, act, className = "") {
  return Object.assign(element("button", className, label), { type: "button", onclick: act });
}

const link = (label, href) => Object.assign(element("a", "", label), { href });
const item = (title, note, ...actions) => element("li", "", element("span", "", title, element("span", "muted", note)), element("span", "row", ...actions));

/** Nothing unless the user pressed `yes`, which names what will be done. Then whether `also` was ticked. */
function ask(question, yes, also = "") {
  const dialog = find("#question");
  const tick = Object.assign(find("input", dialog), { checked: false });
  tick.parentElement.hidden = !(find("label span", dialog).textContent = also);
  find("p", dialog).textContent = question;
  find(".main", dialog).textContent = yes;
  dialog.returnValue = "";
  dialog.onclick = ({ target }) => void (target.matches("button") && dialog.close(target.value));
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes" && { also: tick.checked })));
}

/** `load` draws the rows from an offset and gives their total, or nothing if a later load has overtaken it. */
function pager(place, size, load) {
  const [earlier, later] = place.querySelectorAll("button");
  let offset = 0;
  async function turn(to = offset) {
    const total = await load(to);
    if (total === undefined) return;
    if (to && to >= total) return turn(Math.max(0, Math.ceil(total / size) - 1) * size);
    offset = to;
    find(".range", place).textContent = total ? `${thousands(to + 1)} to ${thousands(Math.min(total, to + size))} of ${thousands(total)}` : "";
    earlier.hidden = later.hidden = total <= size;
    earlier.disabled = !to;
    later.disabled = to + size >= total;
  }
  const card = place.closest(".card");
  const step = (by) => attempt(card, () => turn(Math.max(0, offset + by)).then(() => void (card.getBoundingClientRect().top < 0 && card.scrollIntoView())));
  earlier.onclick = () => step(-size);
  later.onclick = () => step(size);
  return turn;
}

find("#sign-out").onclick = async () => {
  // With no connection the session would live on, so the page stays and its banner says why.
  const isOut = await call("DELETE", "session").then(() => true, ({ status }) => status === 401);
  if (!isOut) return;
  // Earlier queries may name students. This comes after whatever the page stores as it is left.
  addEventListener("pagehide", () => localStorage.clear());
  location.assign("./");
};
