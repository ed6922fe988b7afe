const pitchersById = new Map(tables.pitchers.map((row) => [row.pitcher, row]));
const plain = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N} ]/gu, "").toLowerCase();
const board = {
  search: "", pitchType: "", role: "", hand: "", key: "pitching_plus", direction: "descending",
  least: Math.min(100, Math.floor(Math.max(...tables.pitchers.map((row) => row.pitches)) / 4)),
};

function boardRows() {
  const words = plain(board.search).split(" ").filter(Boolean);
  const rows = board.pitchType
    ? tables.arsenals.filter((row) => row.pitch_type === board.pitchType).map((row) => ({ ...pitchersById.get(row.pitcher), ...row }))
    : tables.pitchers;
  const sign = board.direction === "ascending" ? 1 : -1;
  const order = (a, b) => (a == null) - (b == null) || sign * (typeof a === "string" ? a.localeCompare(b) : a - b);
  return rows
    .filter((row) => (words.length || row.pitches >= board.least) && [row.role, ""].includes(board.role) && [row.hand, ""].includes(board.hand))
    .filter((row) => words.every((word) => plain(`${row.name} ${row.team} ${row.pitcher}`).includes(word)))
    .sort((a, b) => order(a[board.key], b[board.key]));
}

function leaderboardView() {
  const holder = html("div", { id: "leaderboard" });
  const hasForecasts = tables.pitchers.some((row) => row.forecast_era != null);
  function draw() {
    // One pitch has no box score, so the list must not stay sorted by a column that is gone.
    if (board.pitchType && resultColumns.some((column) => column.key === board.key)) Object.assign(board, { key: "pitching_plus", direction: "descending" });
    const columns = [
      textColumn("Pitcher", "name", pitcherLink),
      textColumn("Team", "team"),
      textColumn("Role", "role", (row) => `${row.hand}HP ${row.role}`),
      numberColumn("Pitches", "pitches"),
      ...(board.pitchType ? [numberColumn("mph", "speed_mph", 1)] : []),
      ...gradeColumns(false),
      numberColumn("Runs/100", "pitching_runs_per_100", 2, { ascending: true }),
      ...(board.pitchType ? [] : resultColumns),
      textColumn("Trust", "trust"),
      ...(hasForecasts ? [numberColumn("Forecast ERA", "forecast_era", 2, { ascending: true, class: "apart" })] : []),
    ];
    const sortBy = (column) => {
      const ascending = board.key === column.key ? board.direction === "descending" : column.ascending;
      Object.assign(board, { key: column.key, direction: ascending ? "ascending" : "descending" });
      draw();
    };
    const rows = boardRows();
    holder.replaceChildren(rows.length ? table(columns, rows, { ...board, sortBy }) : hint("No pitcher matches."));
  }
  const control = (tag, name, attributes, ...children) => {
    const node = html(tag, { ...attributes, oninput: () => ((board[name] = node.value), draw()) }, children);
    return Object.assign(node, { value: board[name] });
  };
  const choice = (name, all, options) =>
    control("select", name, { "aria-label": all }, [["", all], ...options].map(([value, text]) => html("option", { value }, text)));
  const thrown = Object.entries(contents.pitchNames).filter(([code]) => tables.arsenals.some((row) => row.pitch_type === code));
  const controls = html(
    "div",
    { class: "controls" },
    control("input", "search", { type: "search", placeholder: "Search a name or team", "aria-label": "Search" }),
    choice("pitchType", "All pitches", thrown),
    choice("role", "All roles", [["starter", "Starters"], ["reliever", "Relievers"]]),
    choice("hand", "Both hands", [["R", "Right-handers"], ["L", "Left-handers"]]),
    html("label", {}, "At least ", control("input", "least", { type: "number", min: 0, step: 50 }), " pitches"),
  );
  draw();
  const lede = "100 is the league and higher is better. Runs/100 is Pitching against the league, where negative is good." + (hasForecasts ? " Forecast ERA is his projection, and not a grade." : "");
  return [html("h1", {}, `${contents.season} leaderboard`), html("p", { class: "lede" }, `${contents.note} ${contents.legend} ${lede} ${RESULTS_HINT}`), html("section", {}, controls, holder)];
}

const moverColumns = [
  textColumn("Date", "game_date"),
  textColumn("Change", "change"),
  textColumn("Pitch", "pitch_type"),
  numberColumn("Before", "before", 1),
  numberColumn("Now", "now", 1),
];

function moversView() {
  const rows = tables.movers.filter((row) => row.recent);
  const columns = [textColumn("Pitcher", "name", pitcherLink), textColumn("Team", "team"), ...moverColumns, numberColumn("z", "z", 1)];
  const lede = `The last week's changes: two outings against the dozen before, net of the park. A pitcher who has not changed is listed after at most ${fixed(100 * contents.falseAlarmRate)}% of his outings.`;
  return [html("h1", {}, "Movers"), html("p", { class: "lede" }, lede), html("section", {}, rows.length ? table(columns, rows) : hint("No one has changed."))];
}
