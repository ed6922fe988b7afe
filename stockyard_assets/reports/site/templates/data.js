// The page's data is gzipped JSON. Each number arrives already rounded as the command line rounds it.
async function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const contents = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  for (const table of Object.values(contents.tables)) Object.assign(PLACES, table.places);
  return contents;
}

function rowsOf({ columns }, pitcher) {
  const [names, rows] = [Object.keys(columns), []];
  columns[names[0]].forEach((_, at) => {
    if (pitcher != null && columns.pitcher[at] !== pitcher) return;
    rows.push(Object.fromEntries(names.map((name) => [name, columns[name][at]])));
  });
  return rows;
}

const PLACES = {};
const league = await unpack("league");
const { words } = league;
const [pitchers, staffs, traded, movers] = ["pitchers", "staffs", "traded", "movers"].map((name) => rowsOf(league.tables[name]));
const pitchersById = new Map(pitchers.map((row) => [row.pitcher, row]));

let details;
const loadDetails = async () => (details ??= await unpack("details"));
const detailsOf = (him, name) => rowsOf(details.tables[name], him.pitcher);
const seasonsOf = (him) => [...detailsOf(him, "earlierSeasons"), pitchersById.get(him.pitcher)];
const arsenalOf = (him) =>
  rowsOf(him.season === league.season ? league.tables.arsenals : details.tables.earlierArsenals, him.pitcher).filter((pitch) => pitch.season === him.season);
const unitOf = (pitch) => details.units[`${pitch.pitcher} ${pitch.pitch_type}`];

function pointsOf(pitch) {
  if (pitch.season !== league.season) return [];
  const [run, ride, across, up, right] = unitOf(pitch).points;
  return run.map((_, at) => ({ run: run[at] / 10, ride: ride[at] / 10, across: across[at] / 10, up: up[at] / 10, stand: right[at] ? "R" : "L" }));
}
