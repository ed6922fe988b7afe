const OUTING_QUANTITIES = { speed_mph: 1, ride_in: 1, run_in: 1, spin_rpm: 0, extension_ft: 2, arm_angle_deg: 1, stuff_plus: 0 };
const shapeColumns = [
  ...["speed_mph", "ride_in", "run_in"].map((key) => numberColumn(key)),
  { ...numberColumn("spin_rpm"), show: (pitch) => (pitch.spin_estimated ? "~" : "") + figure(pitch, "spin_rpm") },
];

const PITCH_CELL_HINT = "Each cell has the pitch's Stuff+, and under it how often he threw it and its speed.";
const pitchCellColumn = (title, find) => ({
  title,
  style: (row) => gradeTint(find(row) ?? {}, "stuff_plus"),
  show(row) {
    const pitch = find(row);
    return pitch && [gradeCell(pitch, "stuff_plus"), html("small", { class: "below" }, `${figure(pitch, "usage")}, ${figure(pitch, "speed_mph")} mph`)];
  },
});

function tiles(him) {
  const standing = (grade) => (him[`${grade}_percentile`] == null ? "Too few pitches or peers to rank" : `Above ${figure(him, `${grade}_percentile`)}% of ${him.role}s`);
  const period = details.projections.byPitcher[him.pitcher]?.[0][0];
  const forecast =
    him.forecast_era != null &&
    html("div", { class: "tile apart" }, html("h2", {}, "Forecast ERA"), html("p", {}, html("b", {}, figure(him, "forecast_era"))), html("p", {}, period), hint(words.meanings.forecast_era));
  return [
    html("div", { class: "tiles" }, gradeTiles(him, standing), forecast),
    caveats(him).some(Boolean) && html("p", { class: "caveat" }, sentences(caveats(him))),
    hint(words.scale, words.margins, words.locationAndCommand, words.pool),
  ];
}

function resultsSection(him) {
  const columns = filled([...resultColumns, numberColumn("stuff_era"), numberColumn("pitching_era")], [him]);
  const figures = columns.map((column) => html("div", {}, html("dt", {}, column.title), html("dd", {}, column.show(him))));
  return section("Results", html("dl", {}, figures), hint(meaningsOf(columns)));
}

function arsenalSection(arsenal) {
  const percentile = numberColumn("stuff_percentile", "Stuff+ percentile");
  const columns = filled([pitchColumn, ...gradeColumns(true), pitchesColumn, numberColumn("usage", "Usage"), ...shapeColumns, percentile], arsenal);
  const guesses = arsenal.some((pitch) => pitch.guess || pitch.stuff_plus_mlb != null) && words.marks;
  return section("Arsenal", table(columns, arsenal), hint(words.twoScales, guesses, meaningsOf(columns), arsenal.some((pitch) => pitch.spin_estimated) && words.estimated));
}

function seasonsSection(him) {
  const seasons = seasonsOf(him);
  if (seasons.length < 2) return null;
  const season = textColumn("Season", "season", (row) => (row === him ? row.season : html("a", { href: `${row.season}.html#pitcher-${row.pitcher}` }, row.season)));
  const teams = textColumn("Team", "teams", (row) => row.teams.join("/"));
  const arsenals = new Map(seasons.map((row) => [row, arsenalOf(row)]));
  const types = [...new Set([...arsenals.values()].reverse().flat().map((pitch) => pitch.pitch_type))];
  const byPitch = types.map((code) => pitchCellColumn(league.pitchNames[code], (row) => arsenals.get(row).find((pitch) => pitch.pitch_type === code)));
  return section(
    "Across seasons",
    table(filled([season, ...gradeColumns(true), teams, pitchesColumn, ...resultColumns], seasons), seasons),
    html("h3", {}, "Stuff+ by pitch"),
    table([season, ...byPitch], seasons),
    hint("Each season is graded against its own league.", PITCH_CELL_HINT),
  );
}

// Every pitch is drawn. The screen shows the chosen one, and a printed or saved page shows them all.
function pitchDetail(arsenal, hand) {
  const panels = arsenal.map((pitch) => {
    const name = league.pitchNames[pitch.pitch_type];
    const why = (model) =>
      section(
        `${name}: why ${words.grades[model]} is ${gradeText(pitch, `${model}_plus`)}`,
        waterfall(pitch, model),
        hint("Each bar is the points that a trait adds to the league's 100, which is the upright line."),
      );
    const spots = hint(`A sample of his ${counted(pitch.pitches, "pitch", "pitches")}, from the catcher's view. Blue spots are good for the pitcher, and orange ones bad.`);
    return html("div", { class: "trio" }, why("stuff"), why("pitching"), section(`${name}: locations`, locationChart(pitch, hand), spots));
  });
  const buttons = arsenal.map(({ pitch_type: code }) => button(league.pitchNames[code], () => (remember({ pitch: code }), draw())));
  function draw() {
    const chosen = Math.max(0, arsenal.findIndex((pitch) => pitch.pitch_type === address().state.pitch));
    panels.forEach((panel, at) => panel.classList.toggle("unchosen", at !== chosen));
    buttons.forEach((node, at) => node.setAttribute("aria-pressed", at === chosen));
  }
  draw();
  return [controls(buttons), panels];
}

function lastOutingSection(rows) {
  const columns = Object.entries(OUTING_QUANTITIES).map(([key, places]) => ({
    ...numberColumn(key),
    show({ [key]: [now, change, verdict] }) {
      if (verdict === "estimated") return now != null && `~${fixed(now, places)}`;
      const mark = { up: " ▲", down: " ▼" }[verdict];
      return [fixed(now, places), change != null && html(mark ? "b" : "small", {}, ` ${signed(change, places)}`, mark)];
    },
  }));
  const anyEstimate = rows.some((row) => columns.some(({ key }) => row[key][2] === "estimated"));
  return section(
    [`Last outing, ${rows[0].game_date}`, roundOf(rows[0])],
    table([pitchColumn, pitchesColumn, ...columns], rows),
    hint(
      "Beside each value is the change from his normal, net of the park. ▲ and ▼ mark one beyond his usual variation.",
      anyEstimate && words.estimated,
      meaningsOf(columns.slice(4, 6)),
    ),
  );
}

function warSection(war) {
  const isPreseason = war.horizon === "season";
  return section(
    isPreseason ? `Pre-season projection of WAR, ${war.season}` : `Projected WAR, rest of ${war.season}`,
    projectionChart(war),
    hint(
      isPreseason ? `It was made as of ${war.as_of}, and knows nothing of ${war.season}.` : `It was made as of ${war.as_of}.`,
      "WAR is wins above a replacement pitcher. The dot is the mean, the bands are the 50%, 80% and 90% intervals, and the last is in brackets.",
    ),
  );
}

// The command line indents a line that belongs to the one above it.
const labelColumn = (key) => textColumn("", key, (line) => html("div", { class: line[key].startsWith(" ") ? "indented" : null }, line[key]));

function projectionSection(projections) {
  const { labels, legend } = details.projections;
  const lines = labels.map((label, at) => [label, ...projections.map((cells) => cells[at + 2])]).filter((line) => line.slice(1).some(Boolean));
  const columns = [labelColumn(0), ...projections.map(([title], at) => ({ title, class: "wrap", show: (line) => line[at + 1] }))];
  const drivers = projections.map(([period, text]) => text && hint(`What drives the ERA, ${period.toLowerCase()}: ${text}.`));
  return section("Projection", table(columns, lines), hint(legend), drivers);
}

function pitcherView(him) {
  const [[war], outing, games] = ["war", "lastOutings", "games"].map((name) => detailsOf(him, name));
  const arsenal = arsenalOf(him);
  const [changes, projections] = [movers.filter((row) => row.pitcher === him.pitcher), details.projections.byPitcher[him.pitcher]];
  const splitColumns = [textColumn("Batter", "stand", (row) => `${row.stand}HB`), ...gradeColumns(true), pitchesColumn];
  return [
    html("h1", {}, him.name),
    html("p", { class: "lede" }, `${league.season} · `, teamLinks(him.teams), ` · ${him.hand}HP ${him.role} · ${counted(him.pitches, "pitch", "pitches")}`),
    controls(sharing(him.name), link("compare", { first: him.pitcher }, "Compare with another")),
    tiles(him),
    resultsSection(him),
    arsenalSection(arsenal),
    pair(
      section("Movement", movementChart(arsenal, him.hand), hint("Inches in standard air, from the pitcher's view. Dots are a sample, and rings are the means.")),
      games.length > 1 && section("Trend", trendChart(games), hint(`Each point is his last ${TREND_PITCHES} or so regular-season pitches. The first ones rest on fewer, and swing more.`)),
    ),
    pitchDetail(arsenal, him.hand),
    adviceSections(him, arsenal),
    seasonsSection(him),
    outing.length > 0 && lastOutingSection(outing),
    changes.length > 0 && section("Changes this season", table(filled([dateColumn, ...changeColumns], changes), changes), hint(CHANGES_HINT, words.meanings.z)),
    section("Against each side", table(splitColumns, detailsOf(him, "splits")), hint("LHB is left-handed batters, and RHB right-handed.")),
    pair(projections && projectionSection(projections), war && warSection(war)),
  ];
}
