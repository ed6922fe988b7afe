const OUTING_QUANTITIES = [
  ["speed_mph", "mph", 1], ["ride_in", "Ride", 1], ["run_in", "Run", 1], ["spin_rpm", "rpm", 0],
  ["extension_ft", "Extension", 2], ["arm_angle_deg", "Arm angle", 1], ["stuff_plus", "Stuff+", 0],
];
const pitchColumn = textColumn("Pitch", "pitch_type", (row) => [
  html("span", { class: "dot", style: `background:${PITCH_COLOURS[row.pitch_type]}` }),
  contents.pitchNames[row.pitch_type],
]);

function tiles(him) {
  const grades = Object.entries(GRADES).map(([grade, name]) => {
    const percentile = him[`${grade}_percentile`];
    const standing = percentile == null ? "" : ` · above ${fixed(percentile)}% of ${him.role}s`;
    return html("div", { class: "tile" }, name, html("b", {}, marked(him, grade)), `±${fixed(him[`${grade}_plus_margin`])}${onMlbScale(him, grade)}${standing}`);
  });
  const period = contents.projections.byPitcher[him.pitcher]?.[0][0];
  const forecast = him.forecast_era != null && html("div", { class: "tile apart" }, "Forecast ERA", html("b", {}, fixed(him.forecast_era, 2)), period);
  return html("div", { class: "tiles" }, grades, forecast);
}

function arsenalSection(arsenal) {
  const columns = [
    pitchColumn,
    numberColumn("Pitches", "pitches"),
    { title: "Usage", show: (row) => `${fixed(100 * row.usage)}%` },
    numberColumn("mph", "speed_mph", 1),
    numberColumn("Ride", "ride_in", 1),
    numberColumn("Run", "run_in", 1),
    numberColumn("rpm", "spin_rpm"),
    ...gradeColumns(true),
    numberColumn("Stuff+ pct", "stuff_percentile"),
    textColumn("Trust", "trust"),
  ];
  return section("Arsenal", table(columns, arsenal), hint("Ride and arm-side run are inches in standard air. ± is a 90% interval. Percentiles are within pitch type and role."));
}

function pitchDetail(arsenal, hand) {
  const holder = html("div");
  function draw(pitch) {
    const name = contents.pitchNames[pitch.pitch_type];
    const buttons = arsenal.map((other) =>
      html("button", { "aria-pressed": other === pitch, onclick: () => draw(other) }, contents.pitchNames[other.pitch_type]),
    );
    const why = (model) => section(`${name}: why ${GRADES[model]} is ${fixed(pitch[`${model}_plus`])}`, waterfallChart(unitOf(pitch)[model]));
    const whatIf = [["per_mph", "+1 mph"], ["per_inch_of_ride", "+1 in of ride"], ["per_inch_of_run", "+1 in of run"]];
    holder.replaceChildren(
      html("div", { class: "controls" }, buttons),
      html(
        "div",
        { class: "pair" },
        why("stuff"),
        why("pitching"),
        section(`${name}: locations`, locationChart(pitch, hand), hint("A sample, from the catcher's view. Blue spots are good for the pitcher, orange ones bad.")),
        section(
          "What if",
          table([pitchColumn, ...whatIf.map(([key, title]) => ({ title, show: (row) => signed(row[key]) }))], arsenal),
          hint("The change in that pitch's own Stuff+."),
        ),
      ),
    );
  }
  draw(arsenal[0]);
  return holder;
}

function lastOutingSection(rows) {
  const cell = (quantity, places) => (pitch) => {
    const { now, normal, verdict } = rows.find((row) => row.pitch_type === pitch.pitch_type && row.quantity === quantity);
    const mark = { up: " ▲", down: " ▼" }[verdict];
    return [fixed(now, places), normal != null && html(mark ? "b" : "small", {}, ` ${signed(now - normal, places)}`, mark)];
  };
  const columns = OUTING_QUANTITIES.map(([quantity, title, places]) => ({ title, show: cell(quantity, places) }));
  return section(
    `Last outing, ${rows[0].game_date}`,
    table([pitchColumn, numberColumn("Pitches", "pitches"), ...columns], rows.filter((row) => row.quantity === "speed_mph")),
    hint("Beside each value is the change from his normal, net of the park. ▲ and ▼ mark one beyond his usual variation."),
  );
}

function projectionSection(projections) {
  if (!projections) return null;
  const { labels, legend } = contents.projections;
  const lines = labels.map((label, at) => [label, ...projections.map((cells) => cells[at + 2])]).filter((line) => line.slice(1).some(Boolean));
  const columns = [textColumn("", 0), ...projections.map(([title], at) => ({ title, show: (line) => line[at + 1] }))];
  const drivers = projections.map(([period, text]) => text && hint(`What drives the ERA, ${period.toLowerCase()}: ${text}.`));
  return section("Projection", table(columns, lines), hint(legend), drivers);
}

function pitcherView(him) {
  const his = (name) => tables[name].filter((row) => row.pitcher === him.pitcher);
  const [arsenal, [war], outing, changes] = ["arsenals", "war", "lastOutings", "movers"].map(his);
  const eras = him.stuff_era == null ? "" : ` · Stuff ERA ${fixed(him.stuff_era, 2)} · Pitching ERA ${fixed(him.pitching_era, 2)}`;
  const splitColumns = [textColumn("Batter", "stand", (row) => `${row.stand}HB`), numberColumn("Pitches", "pitches"), ...gradeColumns(false)];
  return [
    html("h1", {}, him.name),
    html("p", { class: "lede" }, `${contents.season} · ${him.team} · ${him.hand}HP ${him.role} · ${him.pitches.toLocaleString("en")} pitches, trust ${him.trust}${eras}`),
    tiles(him),
    hint(`${contents.legend} ${him.estimated ? `Estimated for him, not measured: ${him.estimated}.` : ""}`),
    section("Results", table([numberColumn("Runs/100", "pitching_runs_per_100", 2), ...resultColumns], [him]), hint(RESULTS_HINT)),
    arsenalSection(arsenal),
    html(
      "div",
      { class: "pair" },
      section("Movement, from the pitcher's view, in inches", movementChart(arsenal, him.hand)),
      section("Trend, over his last 200 pitches or so", trendChart(his("games"))),
    ),
    pitchDetail(arsenal, him.hand),
    outing.length && lastOutingSection(outing),
    html(
      "div",
      { class: "pair" },
      section("Platoon splits", table(splitColumns, his("splits"))),
      war && section(`Projected WAR, ${war.horizon === "season" ? "" : "rest of "}${war.season}`, projectionChart(war), hint("The mean, with 50%, 80% and 90% intervals.")),
    ),
    projectionSection(contents.projections.byPitcher[him.pitcher]),
    changes.length && section("Changes this season", table(moverColumns, changes)),
  ];
}
