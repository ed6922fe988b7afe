const STAFF_HINT = "A staff's grade is that of all its pitches, on the scale of single pitchers, so staffs lie close to 100.";

function staffsView(missing) {
  const team = withRank(textColumn("Team", "team", (row) => teamLinks([row.team])));
  const columns = [team, ...gradeColumns(), numberColumn("used", "Pitchers"), pitchesColumn, numberColumn("pitching_runs_per_100")];
  return [
    html("h1", {}, `${league.season} staffs`),
    lede(missing && `${missing} has no staff in this season.`, league.note, STAFF_HINT),
    html("section", {}, rankedTable(columns, staffs, "pitching_plus", `staffs ${league.season}`), gradeNotes(), hint(meaningsOf(columns))),
  ];
}

function staffView({ team }) {
  const staff = staffs.find((row) => row.team === team);
  if (!staff) return staffsView(team);
  const members = pitchers
    .filter((him) => him.teams.includes(team))
    .map((him) => ({ ...him, ...traded.find((row) => row.pitcher === him.pitcher && row.team === team) }));
  const columns = filled([withRank(pitcherColumn), ...gradeColumns(true), roleColumn, pitchesColumn, ...resultColumns, estimatedColumn], members);
  const place = (grade) => `Ranked ${1 + staffs.filter((other) => other[`${grade}_plus`] > staff[`${grade}_plus`]).length} of ${counted(staffs.length, "staff")}`;
  const thrown = members.toSorted((a, b) => b.pitches - a.pitches).map((him) => ({ ...him, arsenal: arsenalOf(him) }));
  const types = Object.keys(league.pitchNames).filter((code) => thrown.some((him) => him.arsenal.some((pitch) => pitch.pitch_type === code)));
  const byPitch = types.map((code) => pitchCellColumn(league.pitchNames[code], (him) => him.arsenal.find((pitch) => pitch.pitch_type === code)));
  const changes = movers.filter((row) => row.team === team && row.game_date > daysAfter(league.days.latest, -30));
  return [
    html("h1", {}, `${team} staff`),
    lede(`${league.season} · ${counted(staff.used, "pitcher")} · ${counted(staff.pitches, "pitch", "pitches")}`),
    controls(sharing(`${team} staff`)),
    html("div", { class: "tiles" }, gradeTiles(staff, place)),
    hint(words.scale, STAFF_HINT, words.margins, caveats(staff)),
    section(
      "Pitchers",
      rankedTable(columns, members, "pitches", `${team} staff ${league.season}`),
      hint("Only the pitches that he threw for this team count.", words.marks, meaningsOf(columns)),
    ),
    section("Stuff+ by pitch", table([pitcherColumn, ...byPitch], thrown), hint(PITCH_CELL_HINT, "These are of his whole season, for any team.", words.twoScales)),
    changes.length > 0 && section(`Changes in the 30 days to ${league.days.latest}`, moversTable(changes), hint(CHANGES_HINT, words.meanings.z)),
  ];
}
