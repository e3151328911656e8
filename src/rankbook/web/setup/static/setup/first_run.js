// Offers the browser's own time zone, until the form has been sent once.
const zones = document.querySelector("form[data-fresh] [name=club-time_zone]");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === own)) zones.value = own;

// Choosing what the club is ticks its game.
const games = { "go-school": "go", "chess-academy": "chess", association: "go" };
document.addEventListener("change", ({ target }) => {
  if (target.name !== "club-kind" || !games[target.value]) return;
  for (const box of document.querySelectorAll("[name=club-sports]")) box.checked = box.value === games[target.value];
});
