const contents = JSON.parse(document.getElementById("contents").textContent);
const tables = Object.fromEntries(
  Object.entries(contents.tables).map(([name, { columns, data }]) => [
    name,
    data.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]]))),
  ]),
);
const GRADES = { stuff: "Stuff+", location: "Location+", command: "Command+", pitching: "Pitching+" };

// Children are appended as nodes or as text, never parsed as HTML.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const fixed = (value, places = 0) => (value == null ? "" : value.toFixed(places).replace(/^-(?=[0.]*$)/, ""));
const signed = (value, places = 1) => (value == null ? "" : fixed(value, places).replace(/^(?!-)/, "+"));
const section = (title, ...children) => html("section", {}, html("h2", {}, title), children);
const hint = (text) => html("p", { class: "hint" }, text);
const tint = (good) => `rgba(${good > 0 ? "31,111,181" : "221,107,32"},${Math.min(Math.abs(good), 1)})`;
const pitcherLink = (row) => html("a", { href: `#pitcher-${row.pitcher}` }, row.name);

const textColumn = (title, key, show = (row) => row[key]) => ({ title, key, show, class: "text", ascending: true });
const numberColumn = (title, key, places, more) => ({ title, key, show: (row) => fixed(row[key], places), ...more });
const marked = (row, grade) => fixed(row[`${grade}_plus`]) + (row.guess ? "?" : "");
const onMlbScale = (row, grade) => (row[`${grade}_plus_mlb`] == null ? "" : ` [${fixed(row[`${grade}_plus_mlb`])}]`);
const gradeColumns = (withMargin) =>
  Object.entries(GRADES).map(([grade, title]) => ({
    title,
    key: `${grade}_plus`,
    show: (row) => [marked(row, grade), withMargin && html("small", {}, ` ±${fixed(row[`${grade}_plus_margin`])}`), html("small", {}, onMlbScale(row, grade))],
    style: (row) => `background:${tint(Math.max(-0.45, Math.min(0.45, (row[`${grade}_plus`] - 100) / 70)))}`,
  }));

const resultColumns = [
  numberColumn("Actual/100", "actual_runs_per_100", 2, { ascending: true }),
  { title: "Gap", key: "gap_per_100", show: (row) => signed(row.gap_per_100, 2) },
  { title: "Change", key: "pitching_plus_change", show: (row) => signed(row.pitching_plus_change, 0) },
  // As a box score writes it: 77.1 is 77⅓.
  { title: "IP", key: "innings", show: ({ innings }) => (innings == null ? "" : `${Math.floor(innings + 0.01)}.${Math.round(3 * innings) % 3}`) },
  numberColumn("ERA", "era", 2, { ascending: true }),
  numberColumn("FIP", "fip", 2, { ascending: true }),
  numberColumn("K%", "strikeout_rate", 1),
  numberColumn("BB%", "walk_rate", 1, { ascending: true }),
  numberColumn("SwStr%", "whiff_rate", 1),
];
const RESULTS_HINT = "Actual/100 is the run value that he gave up, and Gap that less Runs/100: positive means results worse than his grades. Change is in Pitching+ since last season.";

function table(columns, rows, sorting) {
  const heading = (column) =>
    html(
      "th",
      { class: column.class, "aria-sort": sorting?.key === column.key ? sorting?.direction : null },
      sorting ? html("button", { onclick: () => sorting.sortBy(column) }, column.title) : column.title,
    );
  const line = (row) =>
    html("tr", {}, columns.map((column) => html("td", { class: column.class, style: column.style?.(row) }, column.show(row))));
  const head = html("thead", {}, html("tr", {}, columns.map(heading)));
  return html("div", { class: "scroll" }, html("table", {}, head, html("tbody", {}, rows.map(line))));
}
