const daysAfter = (day, days) => new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);

const changeColumns = [
  textColumn("Change", "change"),
  pitchColumn,
  numberColumn("before", "Before"),
  numberColumn("now", "Now"),
  { title: "Unit", class: "text", show: (row) => words.moverUnits[row.change] },
  pitchesColumn,
  numberColumn("z"),
];
const dateColumn = textColumn("Date", "game_date", (row) => [html("time", {}, row.game_date), roundOf(row)]);
const CHANGES_HINT = "Now is his last two outings, and Before the dozen before them, net of the park and of the batters' sides.";

const moversTable = (rows) => table(filled([pitcherColumn, dateColumn, textColumn("Team", "team"), ...changeColumns], rows), rows);

function moversView({ until }) {
  const { opening, through, latest } = league.days;
  const last = /^\d{4}-\d\d-\d\d$/.test(until) && Date.parse(until) && until < latest ? until : latest;
  const first = daysAfter(last, -6);
  const rows = movers.filter((row) => row.game_date >= first && row.game_date <= last);
  const weeks = controls(
    first > opening && link("movers", { until: daysAfter(last, -7) }, "← The week before"),
    last < latest && link("movers", { until: daysAfter(last, 7) }, "The week after →"),
    last > through && link("movers", { until: through }, "The regular season's last week"),
  );
  const alarms = `A pitcher who has not changed is listed after at most ${fixed(100 * league.falseAlarmRate)}% of his outings.`;
  return [
    html("h1", {}, "Movers"),
    lede("Pitchers whose pitches have changed.", alarms),
    section(`${first} to ${last}`, weeks, rows.length ? [moversTable(rows), hint(CHANGES_HINT, words.meanings.z)] : hint("No one changed in this week.")),
  ];
}
