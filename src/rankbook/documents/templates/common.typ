// What every document starts from: the data, the fonts, and text that fits.

#let data = json(bytes(sys.inputs.data))
#let fonts = ("Libertinus Serif", "Noto Sans CJK JP", "New Computer Modern", "DejaVu Sans Mono")

// Use as `#show: setup`.
#let setup(body) = {
  set text(font: fonts, fallback: false, hyphenate: false)
  body
}

// Prints a `typesetting.text(...)`.
#let words(it, ..style) = text(lang: it.lang, region: it.region, ..style, it.text)

// Two lines of about equal length, parted at a space, or anywhere in a script that has no spaces.
#let halves(it) = {
  let letters = it.text.clusters()
  let middle = calc.quo(letters.len(), 2)
  let breaks = range(1, letters.len()).filter(at => letters.at(at - 1) in (" ", "-"))
  if it.lang in ("zh", "ja") and breaks.len() == 0 { breaks = (middle,) }
  if breaks.len() == 0 { return (it,) }
  let at = breaks.sorted(key: at => calc.abs(at - middle)).first()
  (letters.slice(0, at), letters.slice(at)).map(half => (..it, text: half.join(default: "").trim()))
}

// Text no wider than `width`. It shrinks to `least` of its size, then takes two lines, then shrinks again.
// Needs a context.
#let fit(it, width, size, least: 0.75, ..style) = {
  let natural(part) = measure(words(part, size: size, ..style)).width + 0.1pt
  let (lines, factor) = ((it,), calc.min(1, width / natural(it)))
  if factor < least {
    lines = halves(it)
    factor = calc.min(least, ..lines.map(part => width / natural(part)))
  }
  stack(spacing: size * factor * 0.5, ..lines.map(part => words(part, size: size * factor, ..style)))
}

// Scales `body` down if it is taller than `height`. Needs a context.
#let squeeze(body, width, height) = {
  let body = block(width: width, body)
  let factor = height / (measure(body).height + 0.1pt)
  if factor < 1 { scale(factor * 100%, reflow: true, body) } else { body }
}
