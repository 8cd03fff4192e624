// A place for files and folders. Each drop adds to those that are there, and its form sends them as `files`.

const SHOWN_FILES = 6;
const chosenIn = new WeakMap(); // by form
const isHidden = (path) => /(^|\/)(\.|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/.test(path);

/** The files in something that was dropped, each with its path. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const found = [];
  // A folder gives its entries a hundred at a time.
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of some) if (!isHidden(child.name)) found.push(...(await filesIn(child)));
  }
  return found;
}

/** Refuse here what the server would, before minutes of sending. */
function requireWithinLimits(files) {
  const { files: most, bytes } = DATA.limits;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length > most) throw new Error(`These are ${thousands(files.length)} files, and the limit is ${thousands(most)} at once. Put them in a ZIP, which may hold more.`);
  if (size > bytes) throw new Error(`These files have ${megabytes(size)}, and the limit is ${megabytes(bytes)} at once. Send them in parts.`);
}

/** `start` sends a form. Then what went is cleared, and what was typed or dropped meanwhile stays. */
async function sendThenClear(form, fields, start) {
  const [files, values] = [chosenIn.get(form), fields.map((name) => form.elements[name].value)];
  await start();
  form.dispatchEvent(new CustomEvent("sent", { detail: files ?? [] }));
  fields.forEach((name, at) => form.elements[name].value === values[at] && (form.elements[name].value = ""));
}

function takeFiles(zone) {
  const form = zone.closest("form");
  let chosen = []; // pairs of a path and a file

  function show(files) {
    chosenIn.set(form, (chosen = files));
    const rows = chosen.slice(-SHOWN_FILES).map((one) => {
      const remove = button("Remove", () => show(chosen.filter((other) => other !== one)), "link");
      remove.ariaLabel = `Remove ${one[0]}`;
      return element("li", "", element("bdi", "", one[0]), remove);
    });
    const size = megabytes(chosen.reduce((sum, [, file]) => sum + file.size, 0));
    const sum = element("li", "", element("strong", "", `${counted(chosen.length, "file")}, ${size}`), button("Remove all", () => show([]), "link"));
    fill(find("ul", zone), chosen.length ? [sum, ...rows] : []);
    form.dispatchEvent(new CustomEvent("chosen", { detail: chosen }));
  }

  // Two students' files may have one name, so only the very same file is taken once.
  const keyOf = ([path, file]) => `${file.size} ${file.lastModified} ${path}`;
  const add = (files) => show([...new Map([...chosen, ...files].map((one) => [keyOf(one), one])).values()]);

  for (const input of zone.querySelectorAll("input")) {
    input.onchange = () => {
      add([...input.files].map((file) => [file.webkitRelativePath || file.name, file]).filter(([path]) => !input.webkitdirectory || !isHidden(path)));
      input.value = "";
    };
  }
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = ({ dataTransfer }) => {
    zone.classList.remove("over");
    // A drop is emptied when its handler returns.
    const dropped = [...dataTransfer.items].filter(({ kind }) => kind === "file").map((one) => [one.webkitGetAsEntry(), one.getAsFile()]);
    attempt(form, async () => {
      const found = await Promise.all(dropped.map(([entry, file]) => (entry?.isDirectory ? filesIn(entry) : [[file.name, file]])));
      add(found.flat());
      return dropped.length && !found.flat().length ? "That folder holds no files." : "";
    });
  };
  form.addEventListener("sent", ({ detail }) => show(chosen.filter((one) => !detail.includes(one))));
  form.addEventListener("formdata", ({ formData }) => chosen.forEach(([path, file]) => formData.append("files", file, path)));
}

document.querySelectorAll(".drop").forEach(takeFiles);
// A file that misses its zone must not replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
