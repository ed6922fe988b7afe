const FIRST_ROWS = 100;
const plain = (text) => text.normalize("NFKD").replace(/-/g, " ").replace(/[^\p{L}\p{N} ]/gu, "").toLowerCase();
const teamCodes = new Map(Object.entries(league.spellings).map(([team, codes]) => [team, codes.map((code) => plain(code).replaceAll(" ", ""))]));
const everyCode = new Set([...teamCodes.values()].flat());

// A word that is a team's code means that team, so COL finds the Rockies and not Cole. It still finds a whole name.
function matcher(search) {
  const tests = plain(search).split(" ").filter(Boolean).map((word) => (row) => {
    const [name, codes] = [plain(row.name), row.teams.flatMap((team) => teamCodes.get(team))];
    if (everyCode.has(word)) return codes.includes(word) || name.split(" ").includes(word);
    return name.includes(word) || String(row.pitcher) === word || codes.some((code) => code.length > 3 && code.includes(word));
  });
  return (row) => tests.every((test) => test(row));
}

function boardColumns(pitchType) {
  const ofPitch = ["speed_mph", "ride_in", "run_in", "pitching_runs_per_100"].map((key) => numberColumn(key));
  return [
    withRank(pitcherColumn),
    ...gradeColumns(),
    textColumn("Team", "teams", (row) => teamLinks(row.teams)),
    roleColumn,
    pitchesColumn,
    ...(pitchType ? ofPitch : [...resultColumns, { ...numberColumn("forecast_era"), class: "apart" }]),
    estimatedColumn,
  ];
}

let everyPitch;
function boardRows(pitchType) {
  if (!pitchType) return pitchers;
  everyPitch ??= rowsOf(league.tables.arsenals);
  return everyPitch.filter((pitch) => pitch.pitch_type === pitchType).map((pitch) => ({ ...pitchersById.get(pitch.pitcher), ...pitch }));
}

function leaderboardView() {
  const holder = html("div", { id: "leaderboard" });
  const set = (name) => (value) => (remember({ [name]: value }), draw());
  const minimum = field("input", "Least pitches", "", set("least"), { type: "number", min: 0 });
  let exportRows;

  function draw() {
    const { search = "", pitch, role, hand, least: asked, rows: howMany } = address().state;
    const pool = boardRows(pitch).filter((row) => (!role || row.role === role) && (!hand || row.hand === hand));
    const usual = Math.min(league.leastPitches, Math.ceil(Math.max(0, ...pool.map((row) => row.pitches)) / 4));
    const least = Number(asked) >= 0 ? Number(asked) : usual;
    minimum.placeholder = usual;
    if (document.activeElement !== minimum) minimum.value = least;
    const qualified = pool.filter((row) => row.pitches >= least);
    const [columns, matches] = [filled(boardColumns(pitch), qualified), matcher(search)];
    const sorting = sortingOf(boardColumns(pitch), "pitching_plus", draw);
    // Ranks are given before the search, so that a pitcher who is looked up keeps his place in the league.
    const rows = sorting.ranked(qualified).filter(matches);
    const tooFew = pool.filter((row) => row.pitches < least && matches(row)).length;
    const shown = howMany === "all" ? rows : rows.slice(0, FIRST_ROWS);
    exportRows = () => saveCsv(`leaderboard ${league.season} ${pitch ?? ""}`, columns, rows);
    replaceTable(
      holder,
      html(
        "p",
        { class: "count", role: "status" },
        shown.length < rows.length && `The first ${shown.length} of `,
        `${counted(rows.length, "pitcher")}. `,
        shown.length < rows.length && button("Show all", () => set("rows")("all")),
        tooFew > 0 && [` ${tooFew.toLocaleString("en")} more threw under ${least} pitches. `, button("Include them", () => set("least")(0))],
      ),
      rows.length > 0 && [table(columns, shown, sorting), gradeNotes(), hint(meaningsOf(columns), pitch && words.twoScales)],
    );
  }

  const { state } = address();
  const filter = (name, all, options) => choice(all, state[name] ?? "", [["", all], ...options], set(name));
  const thrown = new Set(league.tables.arsenals.columns.pitch_type);
  draw();
  const filters = controls(
    field("input", "Search", state.search ?? "", set("search"), { type: "search", placeholder: "Search a name or team" }),
    filter("pitch", "All pitches", Object.entries(league.pitchNames).filter(([code]) => thrown.has(code))),
    filter("role", "All roles", [["starter", "Starters"], ["reliever", "Relievers"]]),
    filter("hand", "Both hands", [["R", "Right-handers"], ["L", "Left-handers"]]),
    html("label", {}, "At least ", minimum, " pitches"),
    button("CSV", () => exportRows()),
  );
  return [html("h1", {}, `${league.season} leaderboard`), lede(league.note, words.scale, "The table scrolls both ways, and its columns are explained under it."), html("section", {}, filters, holder)];
}
