// Offers the browser's own time zone, until the form has been sent once.
const zones = document.querySelector("form[data-fresh] [name=club-time_zone]");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === own)) zones.value = own;
