// A child's progress report. Whatever it holds, it is one page.

#import "common.typ": data, fit, setup, squeeze, words
#show: setup

#let (brand, gold, faint, rule) = (rgb("17604f"), rgb("b98a2a"), luma(90), 0.5pt + luma(205))

#set document(title: data.title.text + ": " + data.name.text)
#set page(paper: data.paper, margin: (x: 18mm, top: 18mm, bottom: 20mm), footer: text(9pt, fill: faint, words(data.footnote)))
#set text(11pt, number-type: "lining")
// A name without spaces must still wrap inside its cell.
#show regex("[^\s\u{200b}-]{20,}"): it => it.text.clusters().join(sym.zws)

#let subhead(it) = block(below: 0.8em, words(it, size: 13pt, weight: "bold", fill: brand))

#let chart(it) = layout(room => {
  let (side, height) = (12mm, 36mm)
  let width = room.width - side - 1mm
  let at(corner) = (side + width * corner.at(0) / 100, height * corner.at(1) / 100)
  let points = it.corners.map(at)
  let path = if it.steps { points.windows(2).map(((a, b)) => ((b.at(0), a.at(1)), b)).join() } else { points.slice(1) }
  subhead(it.title)
  v(2mm)
  block(width: 100%, height: height, {
    for (label, y) in it.levels {
      place(dx: side, dy: height * y / 100, line(length: width, stroke: rule))
      place(dy: height * y / 100 - 3pt, box(width: side - 2mm, align(right, words(label, size: 9pt, fill: faint))))
    }
    place(curve(stroke: (paint: brand, thickness: 1.5pt, join: "round"), curve.move(points.first()), ..path.map(curve.line)))
    place(dx: points.last().at(0) - 2.5pt, dy: points.last().at(1) - 2.5pt, circle(radius: 2.5pt, fill: gold))
  })
  block(above: 2.5mm, inset: (left: side), text(9pt, fill: faint, words(it.days.first()) + h(1fr) + words(it.days.last())))
})

#let listing(part, columns, strong) = {
  subhead(part.title)
  if part.rows.len() == 0 { return words(part.empty, fill: faint) }
  let cells(row) = row.enumerate().map(((x, it)) => words(it, weight: if x == strong { "bold" } else { "regular" }))
  table(
    columns: columns,
    inset: (x, _) => (y: 0.42em, left: if x == 0 { 0pt } else { 1em }),
    stroke: (_, _) => (top: rule),
    ..part.rows.map(cells).flatten(),
  )
}

#layout(room => squeeze(
  stack(
    spacing: 7mm,
    {
      text(fill: faint, upper(words(data.title, tracking: 0.08em)) + h(1fr) + words(data.issued))
      block(above: 3mm, below: 6mm, line(length: 100%, stroke: 1pt + gold))
      fit(data.name, room.width, 28pt, weight: "bold", fill: brand)
      block(above: 4mm, words(data.about, fill: faint))
    },
    grid(
      columns: (1fr,) * data.figures.len(),
      gutter: 3mm,
      inset: 3.5mm,
      stroke: rule,
      ..data.figures.map(((label, value)) => stack(
        spacing: 3mm,
        words(label, size: 10pt, fill: faint),
        words(value, size: 20pt, weight: "bold"),
      )),
    ),
    block(width: 100%, inset: 4mm, fill: rgb("fbf3de"), {
      subhead(data.goals.title)
      if data.goals.rows.len() == 0 { words(data.goals.empty) }
      data.goals.rows.map(row => words(row.first())).join(linebreak())
    }),
    ..if data.charts.len() > 0 { (grid(columns: (1fr,) * data.charts.len(), gutter: 8mm, ..data.charts.map(chart)),) },
    listing(data.awards, (auto, 1fr, auto), 0),
    listing(data.games, (auto, 1fr, 1.3fr, auto), 3),
  ),
  room.width,
  room.height,
))
