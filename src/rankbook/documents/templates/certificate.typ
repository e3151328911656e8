// The layout that every design shares. Each phrase of the data is a list: its words in each language, or nothing.
// All of a page is placed out of the flow and scaled to its room, so no text can start a second page.
#import "common.typ": data, fit, setup, squeeze
#import "designs.typ": designs
#import "ornament.typ": at, divider, origin

#let design = designs.at(data.design)
#let (paper-width, paper-height) = if data.paper == "a4" { (297mm, 210mm) } else { (11in, 8.5in) }
#let width = paper-width - design.margin.left - design.margin.right
#let height = paper-height - design.margin.top - design.margin.bottom
#let foot-height = 27mm
#let blank-width = 57mm
#let grey = rgb("#4a4a4f")
#let rule(length) = line(length: length, stroke: 0.5pt + grey)

#show: setup
#set document(title: data.title.text)
#set page(width: paper-width, height: paper-height, margin: 0pt)
#set text(fill: rgb("#1d1d22"), lang: data.title.lang)
#set align(center)
#set block(spacing: 0pt, breakable: false)

// Stacks (space before, content) pairs, and leaves out the space of what is absent.
#let column(..rows) = stack(..rows.pos().filter(row => row.at(1) != none).join(default: (none,)).slice(1))

// A phrase, with its second language smaller beneath.
#let phrase(said, size, width: width - 16mm, second: 0.7, ..style) = if said.len() > 0 {
  stack(spacing: 1mm + size * 0.28, ..said.enumerate().map(((n, it)) => fit(it, width, size * calc.pow(second, n), ..style)))
}

// Short phrases and their translations on one line.
#let joined(said) = if said.len() == 0 { () } else { ((..said.last(), text: said.map(it => it.text).join("  ·  ")),) }

#let letterhead() = {
  let logos = data.logos.map(file => {
    let size = measure(image(file, height: 18mm))
    image(file, height: 18mm * calc.min(1, 55mm / size.width))
  })
  let school = if data.school.len() > 0 {
    smallcaps(phrase(data.school, 17pt, width: width - 40mm, tracking: 0.09em, fill: design.ink))
  } else {
    stack(9mm, rule(95mm), 1.8mm, phrase(joined(data.school_label), 9pt, style: "italic", fill: grey))
  }
  column(
    (0mm, if logos.len() > 0 { grid(columns: logos.len(), gutter: 8mm, align: horizon, ..logos) }),
    (4mm, school),
    (2.8mm, phrase(joined(data.partner), 11pt, style: "italic", fill: grey)),
  )
}

#let earned(award) = {
  let size = if award.game == "go" { 50pt } else { 36pt }
  let body = phrase(award.earned, size, width: width - 50mm, second: 0.45, weight: "semibold", fill: design.ink)
  if design.flank != none {
    let branch = block(width: 12mm, height: 0pt, at(6mm, 0pt, origin((design.flank)(21mm))))
    body = grid(columns: 3, gutter: 4mm, align: horizon, branch, body, scale(x: -100%, branch))
    body = pad(y: 2.5mm, body)
  }
  body
}

// The name, and beside it the name in its own script if there is room.
#let holder(award) = {
  let (name, native) = (phrase(award.name, 46pt, least: 0.62), phrase(award.native_name, 30pt))
  if name == none { return v(11mm) }
  if native == none { return name }
  if measure(name).width + measure(native).width < width - 30mm {
    grid(columns: 2, gutter: 7mm, align: bottom, name, native)
  } else {
    stack(name, 6mm, phrase(award.native_name, 19pt))
  }
}

// Everything above the signatures. Spare room goes into the gaps; with too little, all of it shrinks.
#let citation(award, room) = {
  let aside(said, size) = phrase(joined(said), size, style: "italic", fill: grey)
  // Two signatures take the date's place at the foot.
  let date = if data.signatories.len() > 1 { award.date } else { () }
  let rows = (
    (0mm, letterhead()),
    (8.5mm, upper(phrase(award.heading, 30pt, second: 0.5, tracking: 0.14em, fill: design.accent))),
    (8.5mm, aside(award.opening, 14pt)),
    (6.5mm, holder(award)),
    (7mm, divider(130mm, design.accent)),
    (5.5mm, aside(award.attained, 14pt)),
    (5.5mm, earned(award)),
    (6mm, aside(award.scale, 10.5pt)),
    (6.5mm, phrase(award.event, 14pt, least: 0.85)),
    (3mm, phrase(joined(date), 11.5pt)),
    (3mm, aside(award.detail, 11.5pt)),
  ).filter(row => row.last() != none)
  let gaps = rows.map(array.first).sum()
  let natural = gaps + rows.map(row => measure(row.last()).height).sum()
  let air = calc.clamp(1 + (room - natural) / gaps, 1, 1.35)
  let body = block(width: width, column(..rows.map(((gap, row)) => (gap * air, row))))
  if natural > room { scale(room / natural * 100%, reflow: true, body) } else { body }
}

#let blank(above, name, role) = {
  let room = blank-width
  stack(
    block(width: room, height: 14mm, align(center + bottom, above)),
    1mm,
    rule(room),
    2.2mm,
    squeeze(
      column((0mm, phrase(name, 11.5pt, width: room)), (2mm, phrase(joined(role), 10pt, width: room, style: "italic", fill: grey))),
      room,
      10mm,
    ),
  )
}

#let foot(award) = {
  let blanks = data.signatories.map(person => {
    let signature = if person.signature != none { image(person.signature, width: 50mm, height: 13mm, fit: "contain") }
    blank(signature, person.name, person.role)
  })
  if blanks.len() == 1 {
    blanks.insert(0, blank(pad(bottom: 1.5mm, phrase(award.date, 13pt, width: blank-width)), (), data.date_label))
  }
  let qr = if award.qr != none { image(bytes(award.qr), width: 19mm) }
  let middle = if design.seal == none { qr } else { origin((design.seal)(award.game)) }
  let side = if design.seal == none { 0mm } else { 25mm }
  grid(
    columns: (side, 1fr, 30mm, 1fr, side),
    rows: foot-height,
    align: (top, top, horizon, top, horizon).map(it => center + it),
    none, blanks.first(), middle, blanks.last(), if design.seal != none { move(dx: -3mm, dy: -4mm, qr) },
  )
}

// One context for all the pages lets typst measure each repeated phrase once.
#context for award in data.pages {
  page({
    place(top + left, block(width: paper-width, height: paper-height, (design.background)(award.game, paper-width, paper-height)))
    let room = height - foot-height - 5mm
    place(top + left, dx: design.margin.left, dy: design.margin.top, stack(
      block(width: width, height: room, align(center + horizon, citation(award, room))),
      5mm,
      block(width: width, align(center, foot(award))),
      1.8mm,
      block(width: width, align(center, phrase(joined(award.serial), 7.5pt, tracking: 0.06em, fill: grey))),
    ))
  })
}
