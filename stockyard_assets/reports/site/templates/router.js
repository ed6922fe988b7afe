const VIEWS = { movers: moversView, staff: staffView, compare: compareView };

function viewOf({ place, state }) {
  if (!place.startsWith("pitcher-")) return (Object.hasOwn(VIEWS, place) ? VIEWS[place] : leaderboardView)(state);
  const him = pitchersById.get(Number(place.slice("pitcher-".length)));
  return him ? pitcherView(him) : [html("h1", {}, "No such pitcher"), lede(`He has no graded pitch in the ${league.season} regular season.`)];
}

async function route() {
  if (/^(pitcher-|compare$)/.test(address().place)) await loadDetails();
  const view = document.getElementById("view");
  const focused = document.activeElement?.getAttribute("aria-label");
  view.replaceChildren(...viewOf(address()).flat(Infinity).filter(Boolean));
  document.title = `${league.season} · ${view.querySelector("h1").textContent.replace(`${league.season} `, "")} · Stockyard`;
  [...view.querySelectorAll("select")].find((node) => node.getAttribute("aria-label") === focused)?.focus();
  const [page, list] = history.state ?? [0, 0];
  scrollTo(0, page);
  if (list) view.querySelector(".tall")?.scrollTo(0, list);
}

// Before a link is followed: note the scroll for Back, and let a link to another season keep the view.
addEventListener("click", ({ target }) => {
  const followed = target.closest("a");
  if (!followed) return;
  history.replaceState([scrollY, document.querySelector(".tall")?.scrollTop ?? 0], "");
  if (followed.matches(".seasons a") && !location.hash.startsWith("#movers")) followed.hash = location.hash;
});
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
await route();
