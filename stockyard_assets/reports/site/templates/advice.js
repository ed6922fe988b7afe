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

const adviceSections = (him, arsenal) => [whatIfSection(him, arsenal)];
