// All state is in the address, as in #leaderboard?role=starter&sort=fip, so reload, Back and links work from disk.
function address() {
  const [, place, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { place, state: Object.fromEntries(new URLSearchParams(query)) };
}

function addressOf(place, state = {}) {
  const query = String(new URLSearchParams(Object.entries(state).filter(([, value]) => value != null && value !== "")));
  return `#${place}${query && "?"}${query}`;
}

// A filter replaces the address, so that Back leaves the view instead of undoing each keystroke.
function remember(changes) {
  const { place, state } = address();
  history.replaceState(history.state, "", addressOf(place || "leaderboard", { ...state, ...changes }));
}
