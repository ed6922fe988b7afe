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
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

// The counterpart of `wording.cell`.
function figure(row, key) {
  const value = row[key];
  if (value == null) return "";
  if (key === "innings") return `${Math.floor(value / 3)}.${value % 3}`;
  if (key === "usage") return `${fixed(value)}%`;
  return (/change$|^gap_|^per_|^z$/.test(key) ? signed : fixed)(value, PLACES[key]);
}

const sentences = (parts) => parts.flat().filter(Boolean).flatMap((part) => [part, " "]);
const section = (title, ...children) => html("section", {}, html("h2", {}, title), children);
const pair = (...children) => html("div", { class: "pair" }, children);
const hint = (...parts) => html("p", { class: "hint" }, sentences(parts));
const lede = (...parts) => html("p", { class: "lede" }, sentences(parts));
const controls = (...children) => html("div", { class: "controls" }, children);
const button = (text, onclick, more) => html("button", { type: "button", onclick, ...more }, text);
const link = (place, state, text) => html("a", { href: addressOf(place, state) }, text);
// A comparable from MLB may have the id of someone else in this league.
const pitcherLink = (row) => (pitchersById.get(row.pitcher)?.name === row.name ? link(`pitcher-${row.pitcher}`, {}, row.name) : row.name);
const teamLinks = (teams) => teams.map((team, at) => [at > 0 && "/", link("staff", { team }, team)]);
const roundOf = (game) => league.postseason.includes(game.game_type) && [" ", html("span", { class: "tag" }, "postseason")];

// Browsers refill a form on Back or reload. Only the address may do that here.
const field = (tag, label, value, onchange, attributes = {}, ...children) =>
  Object.assign(html(tag, { "aria-label": label, autocomplete: "off", oninput: (event) => onchange(event.target.value), ...attributes }, children), { value });
const choice = (label, value, options, onchange) =>
  field("select", label, value, onchange, {}, options.map(([option, text]) => html("option", { value: option }, text)));

function gradeTiles(row, standing) {
  return Object.entries(words.grades).map(([grade, name]) => {
    const key = `${grade}_plus`;
    return html(
      "div",
      { class: "tile", "data-grade": key },
      html("h2", {}, name),
      html("p", {}, html("b", {}, gradeText(row, key)), ` ±${figure(row, `${key}_margin`)} `, html("span", { class: "tag" }, row[`${key}_settled`])),
      row[`${key}_mlb`] != null && html("p", {}, html("strong", {}, figure(row, `${key}_mlb`)), " on MLB's scale"),
      html("p", {}, standing(grade)),
      hint(words.meanings[key]),
    );
  });
}

const caveats = (row) => [
  row.guess && "These grades are guesses, marked ?: the pitches are far outside MLB's, from which the model learned.",
  row.estimated && `Estimated, not measured: ${row.estimated}. The intervals are wider for it.`,
];
