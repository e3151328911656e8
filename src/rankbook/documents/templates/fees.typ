// Fee lists and receipts: the school's letterhead, a few facts, and a table with its total.

#import "common.typ": data, setup, words
#show: setup

#let faint = luma(90)
#set document(title: data.parts.first().heading.text)
#set page(paper: data.paper, margin: (x: 20mm, y: 20mm))
#set text(11pt, number-type: "lining", number-width: "tabular")
#show regex("[^\s\u{200b}-]{20,}"): it => it.text.clusters().join(sym.zws)

#let letterhead = {
  set align(horizon)
  let name = words(data.school, size: 15pt, weight: "bold")
  if data.logo == none { name } else {
    grid(columns: (1fr, 40mm), gutter: 5mm, name, align(right, image(data.logo, height: 15mm, fit: "contain")))
  }
}

#for part in data.parts {
  page({
    block(below: 3mm, letterhead)
    line(length: 100%, stroke: 0.5pt + faint)
    block(above: 9mm, below: 6mm, words(part.heading, size: 22pt, weight: "bold"))
    grid(
      columns: (auto, 1fr),
      column-gutter: 6mm,
      row-gutter: 3mm,
      ..part.facts.map(((label, value)) => (words(label, fill: faint), words(value, size: 12pt))).flatten(),
    )
    v(6mm)
    set table.cell(breakable: false)
    table(
      columns: range(part.columns.len()).map(x => if x >= part.words or x == 1 { auto } else { 1fr }),
      align: (x, _) => horizon + if x < part.words { left } else { right },
      inset: (x: 0.9em, y: 0.6em),
      stroke: (_, y) => if y in (0, part.rows.len()) { (bottom: 0.8pt) },
      fill: (_, y) => if y > 0 and y <= part.rows.len() and calc.even(y) { luma(243) },
      table.header(..part.columns.map(it => words(it, size: 10pt, fill: faint))),
      ..part.rows.flatten().map(words),
      ..part.total.map(it => words(it, weight: "bold")),
    )
    v(6mm)
    words(part.closing, style: "italic")
  })
}
