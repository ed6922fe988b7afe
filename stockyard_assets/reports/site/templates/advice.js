function whatIfSection(him, arsenal) {
  const [slopes, sides] = [detailsOf(him, "sensitivities"), detailsOf(him, "sides")];
  const rows = arsenal.map((pitch) => ({ ...pitch, ...slopes.find((row) => row.pitch_type === pitch.pitch_type) }));
  const changes = [["per_mph", "+1 mph"], ["per_inch_of_ride", "+1 in of ride"], ["per_inch_of_run", "+1 in of run"]].map(([key, title]) => numberColumn(key, title));
  const against = (stand, title) => {
    const faced = sides.filter((row) => row.stand === stand);
    const total = faced.reduce((sum, row) => sum + row.pitches, 0);
    const find = (pitch) => faced.find((row) => row.pitch_type === pitch.pitch_type);
    const show = (side) => side && [gradeCell(side, "pitching_plus"), html("small", { class: "below" }, `${fixed((100 * side.pitches) / total)}% of them`)];
    return { title, show: (pitch) => show(find(pitch)) };
  };
  return pair(
    section("Design: shape", table([pitchColumn, ...changes], rows), hint("The points that each small change would add to that pitch's own Stuff+. The opposite change would take about as many away.")),
    section(
      "Design: usage",
      table([pitchColumn, against("L", "To lefties"), against("R", "To righties")], rows),
      hint("Each pitch's Pitching+ against that side, and its share of his pitches to them. A good pitch that he seldom throws is the first thing to look at."),
    ),
  );
}

function designSection(him) {
  const { byPitcher, legend } = details.designs;
  const rows = byPitcher[him.pitcher];
  if (!rows) {
    const [one, staff] = [`design ${him.pitcher} --season ${league.season}`, "run --design-teams TEAM"].map((command) => html("code", {}, `stockyard ${command}`));
    return controls(hint(one, "ranks the changes within his reach, and", staff, "puts them here for a staff's pitchers with", `${league.leastPitches} or more pitches.`));
  }
  const columns = Object.keys(rows[0] ?? {}).map((title, at, titles) => ({ title, class: at % (titles.length - 1) ? null : "text words", show: (row) => row[title] }));
  return section("Design: changes within his reach", rows.length ? [table(columns, rows), hint(legend)] : hint("No change within his reach would save runs."));
}

function comparablesSections(him, arsenal) {
  const { byPitcher, legend } = details.comparables;
  const nearest = byPitcher[him.pitcher];
  if (!nearest) return null;
  const { id: ids, pitcher: owners } = details.tables.profiles.columns;
  const profilesOf = (id) => rowsOf(details.tables.profiles, owners[ids.indexOf(id)]);
  const found = ([distance, id]) => ({ ...profilesOf(id).find((row) => row.id === id), distance });
  const who = textColumn("Pitcher", "name", (row) => [pitcherLink(row), html("small", { class: "below" }, `${row.season}, ${row.hand}HP`)]);
  const distance = { title: "Distance", show: (row) => fixed(row.distance, 1) };
  const mix = (row) =>
    profilesOf(row.id)
      .filter((pitch) => pitch.season === row.season)
      .toSorted((a, b) => b.usage - a.usage)
      .map((pitch) => `${league.pitchNames[pitch.pitch_type]} ${figure(pitch, "usage")} at ${figure(pitch, "speed_mph")}`)
      .join(", ");
  const pitches = arsenal.flatMap((pitch) => (nearest.pitches[pitch.pitch_type] ?? []).map((near) => ({ ...found(near), his: pitch })));
  const figures = ["pitching_plus", "speed_mph", "ride_in", "run_in"].map((key) => numberColumn(key));
  return pair(
    section(
      "Comparable pitchers",
      table([who, distance, { title: "Arsenal, with mph", class: "text words", show: mix }], nearest.arsenals.map(found)),
      hint("The nearest in speed, movement, release and mix, with left-handers mirrored.", legend),
    ),
    section(
      "Comparable pitches",
      table([{ ...pitchColumn, title: "His pitch", show: (row) => pitchColumn.show(row.his) }, who, distance, ...figures], pitches),
      hint("The figures are those of the other pitcher's pitch, against his own league."),
    ),
  );
}

const adviceSections = (him, arsenal) => [whatIfSection(him, arsenal), designSection(him), comparablesSections(him, arsenal)];
