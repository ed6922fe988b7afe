const PITCH_COLOURS = {
  FF: "#d22d49", SI: "#f29d1d", FC: "#b0563f", SL: "#c9b916", ST: "#b8860b", SV: "#93afd4", CU: "#00a9c7",
  KC: "#8a5cf0", CS: "#2f80ff", CH: "#1dae3a", FS: "#3b9c9c", FO: "#55ccab", SC: "#60db33", KN: "#6a70e0",
};
// As wide as a chart is on a 390 px phone, so that its text is never drawn smaller than it is set.
const WIDTH = 340;
const TREND_PITCHES = 200;

const linear = (from, to, start, end) => (value) => Math.round(10 * (start + ((value - from) / (to - from || 1)) * (end - start))) / 10;
const chart = (height, name, ...children) => svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": name }, children);
const line = (x1, y1, x2, y2, isAxis) => svg("line", { x1, y1, x2, y2, class: isAxis ? "axis" : "rule" });
const label = (x, y, text, anchor = "middle", more = {}) => svg("text", { x, y, "text-anchor": anchor, ...more }, text);
const steps = (low, high, step) => Array.from({ length: Math.floor((high - low) / step) + 1 }, (_, at) => low + step * at);

function movementChart(arsenal, hand) {
  const armSide = hand === "R" ? 1 : -1;
  const edge = Math.max(26, ...arsenal.map((pitch) => 4 + Math.max(Math.abs(pitch.run_in), Math.abs(pitch.ride_in))));
  const [x, y] = [linear(-edge, edge, 32, 332), linear(-edge, edge, 304, 4)];
  const grid = steps(-20, 20, 10).map((inches) => [
    line(x(inches), y(-edge), x(inches), y(edge), !inches),
    line(x(-edge), y(inches), x(edge), y(inches), !inches),
    label(x(inches), 318, Math.abs(inches)),
    label(27, y(inches) + 4, inches, "end"),
  ]);
  const dots = arsenal.map((pitch) =>
    svg(
      "g",
      { fill: PITCH_COLOURS[pitch.pitch_type], "fill-opacity": 0.45 },
      pointsOf(pitch)
        .filter(({ run, ride }) => Math.max(Math.abs(run), Math.abs(ride)) <= edge)
        .map(({ run, ride }) => svg("circle", { cx: x(armSide * run), cy: y(ride), r: 3 })),
    ),
  );
  const means = arsenal.toReversed().map((pitch) => {
    const [cx, cy] = [x(armSide * pitch.run_in), y(pitch.ride_in)];
    return [svg("circle", { cx, cy, r: 12, class: "mean", stroke: PITCH_COLOURS[pitch.pitch_type] }), label(cx, cy + 4, pitch.pitch_type, "middle", { class: "strong" })];
  });
  const sides = hand === "R" ? "← glove side · arm side →" : "← arm side · glove side →";
  return chart(338, "Movement", grid, dots, means, label(x(0), 334, sides), label(27, 14, "ride", "end"));
}

function locationChart(pitch, hand) {
  const { reach } = details;
  const panel = (stand, left) => {
    const away = stand === "R" ? 1 : -1;
    const [x, y] = [linear(-reach, reach, left, left + 164), linear(-reach, reach, 204, 20)];
    const surface = details.surfaces[`${unitOf(pitch).group} ${stand} ${hand}`];
    const step = (2 * reach) / surface.length;
    // One path a shade keeps a saved page small.
    const shades = new Map();
    surface.forEach((cells, row) =>
      cells.forEach((runs, column) => {
        const [across, up, shade] = [-reach + column * step, -reach + row * step, Math.max(-7, Math.min(7, runs))];
        shades.set(shade, `${shades.get(shade) ?? ""}M${x(away * across)} ${y(up)}H${x(away * (across + step))}V${y(up + step)}H${x(away * across)}z`);
      }),
    );
    const cells = [...shades].map(([runs, d]) =>
      svg("path", { d, style: `fill:rgb(var(--${runs < 0 ? "good" : "bad"})/${(Math.abs(runs) / 12).toFixed(2)})`, "shape-rendering": "crispEdges" }),
    );
    const dots = pointsOf(pitch)
      .filter((point) => point.stand === stand && Math.max(Math.abs(point.across), Math.abs(point.up)) <= reach)
      .map(({ across, up }) => svg("circle", { cx: x(away * across), cy: y(up), r: 3, class: "spot" }));
    const zone = svg("path", { d: `M${x(-1)} ${y(1)}H${x(1)}V${y(-1)}H${x(-1)}z`, class: "zone" });
    return [cells, zone, dots, label(x(0), 13, stand === "R" ? "To righties" : "To lefties", "middle", { class: "strong" })];
  };
  return chart(208, "Locations", panel("L", 3), panel("R", 173));
}

function trendChart(games) {
  const grades = ["stuff", "command", "pitching"];
  const day = (game) => Date.parse(game.game_date);
  const curves = grades.map((grade) =>
    games.map((_, at) => {
      let [pitches, total] = [0, 0];
      for (let back = at; back >= 0 && pitches < TREND_PITCHES; back--) {
        pitches += games[back].pitches;
        total += games[back].pitches * games[back][`${grade}_plus`];
      }
      return total / pitches;
    }),
  );
  const [least, most] = [Math.min(90, ...curves.flat()), Math.max(110, ...curves.flat())];
  const step = 10 * Math.ceil((most - least) / 100);
  const [low, high] = [100 + step * Math.floor((least - 100) / step), 100 + step * Math.ceil((most - 100) / step)];
  const [x, y] = [linear(day(games[0]), day(games.at(-1)), 44, 318), linear(low, high, 314, 30)];
  const grid = steps(low, high, step).map((level) => [line(32, y(level), 336, y(level), level === 100), label(27, y(level) + 4, level, "end")]);
  const dated = games.reduce((kept, game) => (kept.length && x(day(game)) - x(day(kept.at(-1))) < 55 ? kept : [...kept, game]), []);
  const dates = dated.map((game) => label(x(day(game)), 333, new Date(day(game)).toLocaleString("en", { month: "short", day: "numeric", timeZone: "UTC" })));
  const lines = grades.map((grade, at) =>
    svg(
      "g",
      { class: `series ${grade}` },
      svg("polyline", { points: games.map((game, n) => `${x(day(game))},${y(curves[at][n])}`).join(" ") }),
      games.map((game, n) => svg("circle", { cx: x(day(game)), cy: y(curves[at][n]), r: 2 })),
      label(32 + [0, 75, 185][at], 14, `● ${words.grades[grade]}`, "start"),
    ),
  );
  return chart(338, "Trend", grid, dates, lines);
}

function projectionChart(war) {
  const [low, high] = [Math.floor(Math.min(0, war.war_low)), Math.ceil(Math.max(2, war.war_high))];
  const x = linear(low, high, 15, 325);
  const ticks = steps(low, high, 1).map((wins) => [line(x(wins), 22, x(wins), 66), label(x(wins), 80, wins)]);
  const bands = [["low", "high"], ["p10", "p90"], ["p25", "p75"]].map(([from, to]) =>
    svg("path", { d: `M${x(war[`war_${from}`])} 30H${x(war[`war_${to}`])}v28H${x(war[`war_${from}`])}z`, class: "band" }),
  );
  const text = `${figure(war, "war")} (${figure(war, "war_low")} to ${figure(war, "war_high")})`;
  const mean = svg("circle", { cx: x(war.war), cy: 44, r: 5, class: "spot" });
  return chart(84, "Projected WAR", ticks, bands, mean, label(Math.max(60, Math.min(280, x(war.war))), 14, text, "middle", { class: "strong" }));
}

// It is HTML and not a picture, so that its labels wrap on a phone and its last bar opens with no script.
function waterfall(pitch, model) {
  const unit = unitOf(pitch);
  const [alone, restPoints, labels, points] = unit[model];
  let level = 100;
  const bars = labels.map((at, n) => ({ name: details.barLabels[at], value: unit.values[at], points: points[n], from: level, to: (level += points[n]) }));
  const levels = [100, ...bars.map((bar) => bar.to)];
  const x = linear(Math.min(...levels), Math.max(...levels), 0, 99);
  const row = (tag, { name, value, points, from, to }) =>
    html(
      tag,
      { class: `bar ${points < 0 ? "hurts" : "helps"}` },
      html("span", {}, html("span", { class: "name" }, name), html("small", { class: "below" }, value)),
      html("span", { class: "track", style: `--league:${x(100)}%` }, html("i", { style: `left:${x(Math.min(from, to))}%;width:${Math.abs(x(to) - x(from)).toFixed(1)}%` })),
      html("b", {}, signed(points)),
    );
  const rows = (some) => some.map((bar) => row("div", bar));
  const rest = bars.slice(alone);
  const whole = { name: "Everything else", value: `${rest.length} smaller effects`, points: restPoints, from: rest[0].from, to: level };
  const last = rest.length > 1 ? html("details", {}, row("summary", whole), rows(rest)) : rows(rest);
  return html("div", { class: "waterfall", role: "group", "aria-label": "Waterfall" }, rows(bars.slice(0, alone)), last);
}
