function download(name, extension, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: `${name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "")}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A spreadsheet would run a cell that starts with one of these as a formula.
const csvText = (text) => (text == null ? "" : `"${String(text).replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`);

function saveCsv(name, columns, rows) {
  const spread = (column) => {
    const { title, key } = column;
    if (key === "name") return [numberColumn("pitcher", "Id"), column];
    if (key === "role") return [textColumn("Hand", "hand"), column];
    if (!column.isGrade) return column;
    return [column, numberColumn(`${key}_margin`, `${title} margin`), textColumn(`${title} settled`, `${key}_settled`), numberColumn(`${key}_mlb`, `${title} on MLB's scale`)];
  };
  const fields = filled([numberColumn("rank", "Rank"), ...columns.flatMap(spread), textColumn("Trust", "trust"), textColumn("Guess", "guess")], rows);
  const cell = (row, { key, isText }) => (isText ? csvText(Array.isArray(row[key]) ? row[key].join("/") : row[key]) : figure(row, key).replace(/^\+/, ""));
  const lines = [fields.map(({ title }) => csvText(title)), ...rows.map((row) => fields.map((column) => cell(row, column)))];
  // Without the byte-order mark, Excel garbles accented names.
  download(name, "csv", "text/csv", `\ufeff${lines.map((cells) => cells.join(",")).join("\r\n")}\r\n`);
}

// What is on the screen, with every pitch opened. It has no script, so a phone's mail preview shows it, and none of
// the season's data beyond what it displays.
function savePage(name) {
  const view = document.getElementById("view").cloneNode(true);
  for (const node of view.querySelectorAll(".controls")) node.remove();
  for (const node of view.querySelectorAll(".unchosen")) node.classList.remove("unchosen");
  for (const node of view.querySelectorAll("a, th button")) node.replaceWith(...node.childNodes);
  const copies = (selector) => [...document.querySelectorAll(selector)].map((node) => node.cloneNode(true));
  const page = html("html", { lang: "en" }, html("head", {}, copies("head > *")), html("body", {}, view, copies("footer")));
  download(`${name} ${league.season}`, "html", "text/html", `<!doctype html>${page.outerHTML}`);
}

const sharing = (name) => [button("Save this page", () => savePage(name)), button("Print", () => print())];
