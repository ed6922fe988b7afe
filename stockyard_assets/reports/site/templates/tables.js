// A column has a `title`, and `show` for its cell. One with a `key` can be sorted, explained and exported.
const LOWEST_FIRST = /era$|^fip$|^walk_rate$|runs_per_100$/;
const textColumn = (title, key, show = (row) => row[key]) => ({ title, key, show, class: "text", ascending: true, isText: true });
const numberColumn = (key, title = words.headings[key]) => ({ title, key, show: (row) => figure(row, key), ascending: LOWEST_FIRST.test(key) });
const pitchesColumn = numberColumn("pitches", "Pitches");
const pitchColumn = textColumn("Pitch", "pitch_type", (row) =>
  html("span", { class: "pitch", style: `border-color:${PITCH_COLOURS[row.pitch_type]}` }, league.pitchNames[row.pitch_type]),
);

const gradeText = (row, key) => figure(row, key) + (row.guess ? "?" : "");

function gradeCell(row, key, inWords) {
  if (row[key] == null) return "";
  const beside = ` ±${figure(row, `${key}_margin`)}${row[`${key}_mlb`] == null ? "" : ` [${figure(row, `${key}_mlb`)}]`}`;
  return [gradeText(row, key), html("small", { class: "margin" }, beside), inWords && html("small", { class: "below" }, row[`${key}_settled`])];
}

// A grade that is mostly luck gets no colour, so that it does not catch the eye.
function gradeTint(row, key) {
  if (row[key] == null || row[`${key}_settled`] === words.unsettled) return null;
  return `background:rgb(var(--${row[key] > 100 ? "good" : "bad"})/${Math.min(0.45, Math.abs(row[key] - 100) / 70).toFixed(2)})`;
}

const gradeColumn = (key, inWords) => ({ ...numberColumn(key), isGrade: true, show: (row) => gradeCell(row, key, inWords), style: (row) => gradeTint(row, key) });
const gradeColumns = (inWords) => Object.keys(words.grades).map((grade) => gradeColumn(`${grade}_plus`, inWords));
const resultColumns = [
  "pitching_runs_per_100", "actual_runs_per_100", "gap_per_100", "pitching_plus_change",
  "innings", "era", "fip", "strikeout_rate", "walk_rate", "whiff_rate",
].map((key) => numberColumn(key));
const filled = (columns, rows) => columns.filter(({ key }) => !key || rows.some((row) => row[key] != null));

function meaningOf({ key, title }) {
  const text = words.meanings[key];
  return text?.startsWith(title) ? html("span", {}, html("b", {}, title), text.slice(title.length)) : text;
}
const meaningsOf = (columns) => columns.filter((column) => !column.isGrade).map(meaningOf);
const gradeNotes = () => [
  hint(words.scale, gradeColumns().map(meaningOf), words.locationAndCommand),
  hint(words.margins, `A grade that is ${words.unsettled} to say has no colour.`, words.marks),
];

// The first column stays in view while the rest scroll.
function table(columns, rows, sorting) {
  const heading = (column) =>
    html(
      "th",
      { scope: "col", class: column.class, title: words.meanings[column.key], "aria-sort": sorting && sorting.key === column.key ? sorting.order : null },
      sorting && column.key ? button(column.title, () => sorting.sortBy(column)) : column.title,
    );
  const line = (row) => html("tr", {}, columns.map((column) => html("td", { class: column.class, style: column.style?.(row) }, column.show(row))));
  const head = html("thead", {}, html("tr", {}, columns.map(heading)));
  return html("div", { class: sorting ? "scroll tall" : "scroll", tabindex: 0 }, html("table", {}, head, html("tbody", {}, rows.map(line))));
}

// The order that the address asks for. A column that this list lacks gives way to the usual one.
function sortingOf(columns, usual, redraw) {
  const { sort, order: asked } = address().state;
  const named = columns.find(({ key }) => key && key === sort);
  const column = named ?? columns.find(({ key }) => key === usual) ?? columns[0];
  const first = ({ ascending }) => (ascending ? "ascending" : "descending");
  const order = named && ["ascending", "descending"].includes(asked) ? asked : first(column);
  const sign = order === "ascending" ? 1 : -1;
  const compare = (a, b) => (a == null) - (b == null) || sign * (column.isText ? String(a).localeCompare(b) : a - b);
  return {
    key: column.key,
    order,
    ranked: (rows) =>
      rows.toSorted((a, b) => compare(a[column.key], b[column.key])).map((row, at) => ({ ...row, rank: row[column.key] == null ? null : at + 1 })),
    sortBy(next) {
      remember({ sort: next.key, order: next.key === column.key ? first({ ascending: sign < 0 }) : first(next) });
      redraw();
    },
  };
}

const withRank = (column) => ({ ...column, show: (row) => [html("span", { class: "rank" }, row.rank), column.show(row)] });
const pitcherColumn = textColumn("Pitcher", "name", pitcherLink);
const roleColumn = textColumn("Role", "role", (row) => `${row.hand}HP ${row.role}`);
const estimatedColumn = textColumn("Estimated", "estimated");

// Sorting by a column far to the right must not scroll the table back to the left.
function replaceTable(holder, ...children) {
  const left = holder.querySelector(".scroll")?.scrollLeft ?? 0;
  holder.replaceChildren(...children.flat(Infinity).filter(Boolean));
  if (left) holder.querySelector(".scroll")?.scrollTo(left, 0);
}

function rankedTable(columns, rows, usual, fileName) {
  const holder = html("div");
  function draw() {
    const sorting = sortingOf(columns, usual, draw);
    const ranked = sorting.ranked(rows);
    replaceTable(holder, controls(button("CSV", () => saveCsv(fileName, columns, ranked))), table(columns, ranked, sorting));
  }
  draw();
  return holder;
}
