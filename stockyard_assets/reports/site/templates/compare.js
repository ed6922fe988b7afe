// A side is a pitcher's id, or an id and an earlier season, as in 669373-2023.
function sideOf(text = "") {
  const [id, season] = text.split("-").map(Number);
  const him = pitchersById.get(id);
  return him && (seasonsOf(him).find((row) => row.season === season) ?? him);
}

function sidePicker(name, title, side) {
  const go = (value) => (remember({ [name]: value }), route());
  const names = pitchers.toSorted((a, b) => a.name.localeCompare(b.name)).map((him) => [him.pitcher, `${him.name} (${him.teams.join("/")})`]);
  return [
    choice(title, side?.pitcher ?? "", [["", title], ...names], go),
    side && choice(`${title}'s season`, side.season, seasonsOf(side).map(({ season }) => [season, season]), (season) => go(`${side.pitcher}-${season}`)),
  ];
}

function compareView({ first, second }) {
  const sides = [first, second].map(sideOf);
  const top = [html("h1", {}, "Compare"), lede("Two pitchers, or two seasons of one.", words.scale)];
  const pickers = [sidePicker("first", "First pitcher", sides[0]), sidePicker("second", "Second pitcher", sides[1])];
  if (!sides.every(Boolean)) return [top, controls(pickers)];
  const titleOf = (side) => `${side.name} ${side.season}`;
  const sideBySide = (lines) => {
    const columns = sides.map((side) => ({ title: titleOf(side), class: "wrap", show: (line) => line.show(side), style: (line) => line.style?.(side) }));
    return table([labelColumn("title"), ...columns], lines);
  };
  const results = filled(resultColumns, sides);
  const projected = (side) => (side.season === league.season && details.projections.byPitcher[side.pitcher]?.[0]) || [];
  const projection = [["For", 0], ...details.projections.labels.map((title, at) => [title, at + 2])]
    .map(([title, at]) => ({ title, show: (side) => projected(side)[at] }))
    .filter((line) => sides.some(line.show));
  const arsenalColumns = [pitchColumn, gradeColumn("stuff_plus", true), gradeColumn("pitching_plus", true), numberColumn("usage", "Usage"), ...shapeColumns];
  return [
    top,
    controls(pickers, sharing(`${titleOf(sides[0])} and ${sides[1].name}`)),
    pair(
      section(
        "Grades",
        sideBySide([textColumn("Team", "teams", (side) => side.teams.join("/")), roleColumn, pitchesColumn, ...gradeColumns(true)]),
        gradeNotes(),
        sides.map((side) => caveats(side).some(Boolean) && hint(`${titleOf(side)}:`, caveats(side))),
      ),
      section("Results", sideBySide(results), hint(meaningsOf(results))),
      sides.map((side) =>
        section(
          [pitcherLink(side), ` ${side.season}`],
          table(arsenalColumns, arsenalOf(side)),
          movementChart(arsenalOf(side), side.hand),
          hint("Movement is in inches, from the pitcher's view.", meaningsOf(arsenalColumns), words.twoScales),
        ),
      ),
    ),
    projection.length > 0 &&
      section("Projection", sideBySide(projection), hint(details.projections.legend, sides.some((side) => side.season < league.season) && "An earlier season's projection is on that season's page.")),
  ];
}
