const PITCH_COLOURS = {
  FF: "#d22d49", SI: "#f29d1d", FC: "#933f2c", SL: "#c9b916", ST: "#b8860b", SV: "#93afd4", CU: "#00a9c7",
  KC: "#6236cd", CS: "#0068ff", CH: "#1dae3a", FS: "#3b9c9c", FO: "#55ccab", SC: "#60db33", KN: "#3c44cd",
};
const RULE = "#dde2e8";
const INK = "#1c2530";

const linear = (from, to, start, end) => (value) => start + ((value - from) / (to - from || 1)) * (end - start);
const chart = (width, height, label, ...children) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, children);
const line = (x1, y1, x2, y2, stroke = RULE) => svg("line", { x1, y1, x2, y2, stroke });
const label = (x, y, text, anchor = "middle", more = {}) => svg("text", { x, y, "text-anchor": anchor, ...more }, text);
const unitOf = (pitch) => contents.units[`${pitch.pitcher} ${pitch.pitch_type}`];

function movementChart(arsenal, hand) {
  const armSide = hand === "R" ? 1 : -1;
  const [x, y] = [linear(-26, 26, 110, 430), linear(-26, 26, 325, 5)];
  const grid = [-20, -10, 0, 10, 20].map((inches) => [
    line(x(inches), y(-26), x(inches), y(26), inches ? RULE : "#98a3b0"),
    line(x(-26), y(inches), x(26), y(inches), inches ? RULE : "#98a3b0"),
    label(x(inches), 340, Math.abs(inches)),
    label(102, y(inches) + 4, inches, "end"),
  ]);
  const dots = arsenal.map((pitch) =>
    unitOf(pitch).points.map(([run, ride]) =>
      svg("circle", { cx: x((armSide * run) / 10), cy: y(ride / 10), r: 3, fill: PITCH_COLOURS[pitch.pitch_type], opacity: 0.4 }),
    ),
  );
  const means = arsenal.map((pitch) => {
    const [cx, cy] = [x(armSide * pitch.run_in), y(pitch.ride_in)];
    return [
      svg("circle", { cx, cy, r: 12, fill: "#fff", stroke: PITCH_COLOURS[pitch.pitch_type], "stroke-width": 2.5 }),
      label(cx, cy + 4, pitch.pitch_type, "middle", { class: "strong" }),
    ];
  });
  const sides = hand === "R" ? "← glove side · arm side →" : "← arm side · glove side →";
  return chart(540, 360, "Movement", grid, dots, means, label(270, 357, sides), label(70, 169, "ride", "end"));
}

function locationChart(pitch, hand) {
  const { reach } = contents;
  const panel = (side, left) => {
    const away = side === "R" ? 1 : -1;
    const [x, y] = [linear(-reach, reach, left, left + 255), linear(-reach, reach, 300, 25)];
    const surface = contents.surfaces[`${unitOf(pitch).group} ${side} ${hand}`];
    const step = (2 * reach) / surface.length;
    const cells = surface.map((cellsInRow, row) =>
      cellsInRow.map((runs, column) =>
        svg("rect", {
          x: x(away * (-reach + (column + 0.5) * step) - step / 2),
          y: y(-reach + (row + 1) * step),
          width: x(step) - x(0),
          height: y(0) - y(step),
          fill: tint(Math.max(-0.6, Math.min(0.6, -runs / 12))),
          "shape-rendering": "crispEdges",
        }),
      ),
    );
    const dots = unitOf(pitch)
      .points.filter(([, , across, up, right]) => right === (side === "R" ? 1 : 0) && Math.max(Math.abs(across), Math.abs(up)) <= 10 * reach)
      .map(([, , across, up]) => svg("circle", { cx: x((away * across) / 10), cy: y(up / 10), r: 3.5, fill: INK, stroke: "#fff" }));
    const zone = svg("rect", { x: x(-1), y: y(1), width: x(1) - x(-1), height: y(-1) - y(1), fill: "none", stroke: INK });
    return [cells, zone, dots, label(x(0), 15, side === "R" ? "To right-handed batters" : "To left-handed batters", "middle", { class: "strong" })];
  };
  return chart(540, 305, "Locations", panel("L", 5), panel("R", 280));
}

function trendChart(games) {
  const series = { stuff: "#1f6fb5", command: "#dd6b20", pitching: INK };
  const day = (game) => Date.parse(game.game_date);
  const smooth = (grade) =>
    games.map((_, at) => {
      let [pitches, total] = [0, 0];
      for (let back = at; back >= 0 && pitches < 200; back--) {
        pitches += games[back].pitches;
        total += games[back].pitches * games[back][`${grade}_plus`];
      }
      return total / pitches;
    });
  const curves = Object.keys(series).map(smooth);
  const [low, high] = [Math.floor(Math.min(90, ...curves.flat()) / 10) * 10, Math.ceil(Math.max(110, ...curves.flat()) / 10) * 10];
  const [x, y] = [linear(day(games[0]), day(games.at(-1)), 40, 525), linear(low, high, 335, 30)];
  const levels = Array.from({ length: (high - low) / 10 + 1 }, (_, at) => low + 10 * at);
  const grid = levels.map((level) => [line(35, y(level), 530, y(level), level === 100 ? "#98a3b0" : RULE), label(30, y(level) + 4, level, "end")]);
  const months = games
    .filter((game, at) => !at || game.game_date.slice(0, 7) !== games[at - 1].game_date.slice(0, 7))
    .filter((game, at, firsts) => at || firsts.length < 2 || x(day(firsts[1])) - x(day(game)) > 45)
    .map((game) => label(x(day(game)), 355, new Date(day(game)).toLocaleString("en", { month: "short", day: "numeric", timeZone: "UTC" })));
  const lines = Object.entries(series).map(([grade, colour], at) => [
    svg("polyline", { points: games.map((game, n) => `${x(day(game))},${y(curves[at][n])}`).join(" "), fill: "none", stroke: colour, "stroke-width": 2 }),
    games.map((game, n) => svg("circle", { cx: x(day(game)), cy: y(curves[at][n]), r: 2, fill: colour })),
    label(40 + 95 * at, 14, `● ${GRADES[grade]}`, "start", { style: `fill:${colour};font-size:12px` }),
  ]);
  return chart(540, 360, "Trend", grid, months, lines);
}

function waterfallChart(bars) {
  const levels = bars.reduce((sums, [, , points]) => [...sums, sums.at(-1) + points], [100]);
  const x = linear(Math.min(...levels), Math.max(...levels), 265, 495);
  const height = 34 * bars.length;
  const rows = bars.map(([name, detail, points], at) => {
    const [top, colour] = [34 * at + 20, points >= 0 ? "var(--helps)" : "var(--hurts)"];
    const [from, to] = [x(levels[at]), x(levels[at + 1])];
    return [
      label(0, top + (detail ? 12 : 18), name, "start", { class: "strong" }),
      label(0, top + 25, detail, "start"),
      svg("rect", { x: Math.min(from, to), y: top + 5, width: Math.max(Math.abs(to - from), 1), height: 18, fill: colour }),
      label(to + (points >= 0 ? 5 : -5), top + 18, signed(points), points >= 0 ? "start" : "end", { style: `fill:${colour};font-weight:600` }),
    ];
  });
  return chart(540, height + 22, "Waterfall", line(x(100), 16, x(100), height + 20, "#98a3b0"), label(x(100), 11, "league 100"), rows);
}

function projectionChart(war) {
  const [low, high] = [Math.floor(Math.min(0, war.war_low)), Math.ceil(Math.max(2, war.war_high))];
  const x = linear(low, high, 20, 520);
  const ticks = Array.from({ length: high - low + 1 }, (_, at) => [line(x(low + at), 22, x(low + at), 66), label(x(low + at), 80, low + at)]);
  const bands = [["low", "high"], ["p10", "p90"], ["p25", "p75"]].map(([from, to]) =>
    svg("rect", { x: x(war[`war_${from}`]), y: 30, width: x(war[`war_${to}`]) - x(war[`war_${from}`]), height: 28, fill: tint(0.28) }),
  );
  const text = `${fixed(war.war, 1)} (${fixed(war.war_low, 1)} to ${fixed(war.war_high, 1)})`;
  return chart(540, 84, "Projected WAR", ticks, bands, svg("circle", { cx: x(war.war), cy: 44, r: 5, fill: INK }), label(x(war.war), 14, text, "middle", { class: "strong" }));
}
