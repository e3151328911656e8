// An event's print-outs: lists for the wall, charts of standings, result slips and name cards.

#import "common.typ": data, fit, setup, squeeze, words
#show: setup

#let faint = luma(90)
#let cut = (paint: luma(150), thickness: 0.4pt, dash: "dashed")

#set document(title: data.event.text)
#set page(paper: data.paper, margin: (x: 12mm, top: 18mm, bottom: 14mm), flipped: data.sideways)
#set text(number-type: "lining", number-width: "tabular")
// A name without spaces must still wrap inside its cell.
#show regex("[^\s\u{200b}-]{20,}"): it => it.text.clusters().join(sym.zws)

#let running = (
  header: align(center, text(10pt, fill: faint, words(data.event))),
  footer: context align(center, text(9pt, fill: faint, str(here().page() + data.at("pages_before", default: 0)))),
)

// The title is part of the header, so that every page on the wall says what it is.
#let listing(part, size) = {
  set text(size)
  let count = part.columns.len()
  let cell(it, column) = words(it, weight: if column.strong { "bold" } else { "regular" })
  set table.cell(breakable: false)
  block(below: 2em, {
    table(
      columns: part.columns.map(column => if not column.wide { auto } else if column.strong { 1.3fr } else { 1fr }),
      align: (x, _) => horizon + if part.columns.at(x).wide { left } else { center },
      inset: (x: 0.45em, y: 0.45em),
      stroke: (_, y) => if y == 1 { (bottom: 0.8pt) },
      fill: (_, y) => if y > 1 and calc.odd(y) { luma(235) },
      table.header(
        table.cell(colspan: count, align: left, inset: (x: 0pt, bottom: 0.8em), words(
          part.title,
          size: 1.5em,
          weight: "bold",
        )),
        ..part.columns.map(column => words(column.heading, size: 0.85em, style: "italic")),
      ),
      ..part.rows.map(row => row.zip(part.columns).map(pair => cell(..pair))).flatten(),
    )
    text(9pt, fill: faint, part.notes.map(words).join(linebreak()))
  })
}

// Equal pieces to cut apart, `across` by `down` to a page.
#let pieces(items, across, down, draw) = {
  for batch in items.chunks(across * down) {
    page(margin: 8mm, header: none, footer: none, layout(size => {
      let (width, height) = (size.width / across, size.height / down - 0.1pt)
      grid(columns: (width,) * across, rows: height, stroke: cut, ..batch.map(item => draw(item, width)))
    }))
  }
}

#let slip(labels, it, width) = pad(x: 4mm, y: 3.5mm, {
  let inner = width - 8mm
  let tick(label) = stack(dir: ltr, spacing: 1.5mm, square(size: 5mm, stroke: 0.7pt), words(label, size: 10pt))
  let side(colour, name, fill) = (
    stack(
      spacing: 1.6mm,
      text(8pt, fill: faint)[#box(circle(radius: 1.1mm, stroke: 0.5pt, fill: fill)) #words(colour)],
      fit(name, inner - 24mm, 12pt, weight: "bold"),
    ),
    tick(labels.won),
  )
  let sign = stack(spacing: 1mm, line(length: 100%, stroke: 0.4pt), words(labels.signature, size: 7pt, fill: faint))
  set align(horizon)
  grid(
    columns: (1fr, 22mm),
    rows: (auto, 5mm, 1fr, 1fr, 6mm, 10mm),
    grid.cell(colspan: 2)[#words(it.table, size: 14pt, weight: "bold") #h(1fr) #words(labels.round, size: 11pt)],
    grid.cell(colspan: 2, fit(data.event, inner, 8pt, least: 0.5, fill: faint)),
    ..side(labels.white, it.white, white),
    ..side(labels.black, it.black, black),
    words(it.conditions, size: 10pt), tick(labels.draw),
    grid.cell(colspan: 2, align: bottom, grid(columns: (1fr, 1fr), column-gutter: 5mm, sign, sign)),
  )
})

// Folded along the middle, a card reads from both sides of the table.
#let card(it, width) = {
  let inner = width - 20mm
  let face = stack(
    spacing: 6.5mm,
    fit(it.name, inner, 44pt, least: 0.6, weight: "bold"),
    ..((it.native, 20pt), (it.details, 16pt), (data.event, 10pt))
      .filter(((words, _)) => words.text != "")
      .map(((words, size)) => fit(words, inner, size, least: 0.5)),
  )
  grid(
    columns: 1fr,
    rows: (1fr, 1fr),
    align: center + horizon,
    rotate(180deg, face),
    grid.hline(stroke: (paint: luma(190), thickness: 0.4pt, dash: "dotted")),
    face,
  )
}

// Each match sits midway between the two that lead to it.
#let bracket(part) = layout(size => {
  let (top, gap) = (16mm, 6mm)
  let step = calc.min(66mm, (size.width + gap) / part.stages.len())
  let width = step - gap
  let height = calc.min(size.height - top - 1mm, calc.max(80mm, 34mm * part.stages.first().matches.len()))
  let row = calc.min(9mm, height / part.stages.first().matches.len() / 2.25)
  let letters = calc.min(12pt, row * 0.68)
  let side(it) = (
    text(letters * 0.75, fill: faint, it.seed),
    squeeze(fit(it.name, width - 14mm, letters, least: 0.6, weight: if it.won { "bold" } else { "regular" }), width - 14mm, row * 0.9),
    text(letters, weight: "bold", it.points),
  )
  let frame(match) = grid(
    columns: (6mm, width - 13mm, 7mm),
    rows: row,
    align: (x, _) => horizon + if x == 1 { left } else { center },
    stroke: (x, _) => (y: 0.5pt, left: if x == 0 { 0.5pt }, right: if x == 2 { 0.5pt }),
    fill: (_, y) => if match.at(y).won { luma(232) },
    ..match.map(side).flatten(),
  )
  block(width: 100%, height: top + height, {
    if part.third != none {
      let title = words(part.third.title, size: 10pt, style: "italic")
      place(bottom + left, dx: (part.stages.len() - 1) * step, stack(spacing: 2mm, title, frame(part.third.matches.first())))
    }
    words(part.title, size: 16pt, weight: "bold")
    for (column, stage) in part.stages.enumerate() {
      let (x, slot) = (column * step, height / stage.matches.len())
      place(std.top + left, dx: x, dy: top - 6mm, words(stage.title, size: 10pt, style: "italic"))
      for (index, match) in stage.matches.enumerate() {
        let y = top + (index + 0.5) * slot
        place(std.top + left, dx: x, dy: y - row, frame(match))
        if column + 1 < part.stages.len() {
          let down = if calc.even(index) { slot / 2 } else { -slot / 2 }
          let turns = ((gap / 2, 0mm), (gap / 2, down), (gap, down))
          place(std.top + left, dx: x + width, dy: y, curve(stroke: 0.5pt, ..turns.map(curve.line)))
        }
      }
    }
  })
})

#set page(..running)
#for part in data.parts {
  if part.kind == "list" {
    page(listing(part, 13pt))
  } else if part.kind == "chart" {
    listing(part, 10pt * calc.min(1, 22 / part.breadth))
  } else if part.kind == "bracket" {
    page(flipped: true, bracket(part))
  } else if part.kind == "slips" {
    pieces(part.slips, 2, 4, slip.with(part.labels))
  } else {
    pieces(part.cards, 1, 2, card)
  }
}
