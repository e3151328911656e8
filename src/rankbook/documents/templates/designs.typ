// A design gives its colours, the margins of the text, and three drawings for a game ("go" or "chess"):
// `background`, `seal` (or none), and `flank`, which stands on both sides of the rank (or none).
#import "ornament.typ": *

#let gold = rgb("#b08a3c")
#let pale-gold = rgb("#e6cf98")
#let navy = rgb("#1b2d52")
#let crimson = rgb("#8c1f28")
#let green = rgb("#1f4a3d")

#let classic = (
  ink: navy,
  accent: rgb("#96722a"),
  margin: (left: 26mm, right: 26mm, top: 25mm, bottom: 24.5mm),
  flank: none,
  background: (game, width, height) => {
    let (middle, band) = (12.5mm, 7mm)
    frame(width, height, middle, band + navy)
    for y in (middle, height - middle) { at(middle + 6mm, y, origin(braid(width - 2 * middle - 12mm, 4.4mm, pale-gold))) }
    for x in (middle, width - middle) {
      at(x, middle + 6mm, rotate(90deg, origin(braid(height - 2 * middle - 12mm, 4.4mm, pale-gold))))
    }
    frame(width, height, 7.8mm, 0.6pt + gold)
    frame(width, height, 17.3mm, 1.1pt + gold)
    frame(width, height, 18.5mm, 0.35pt + gold)
    corners(width, height, middle, {
      for (radius, fill) in ((6.6mm, white), (6mm, gold), (5.6mm, navy)) { disc(0pt, 0pt, radius, fill: fill) }
      draw(fill: pale-gold, ..range(8).map(n => leaf(polar(0.9mm, n * 45deg), n * 45deg, 3.9mm)).join())
      let fan = ((3deg, 13mm), (24deg, 7.5mm), (45deg, 10mm), (66deg, 7.5mm), (87deg, 13mm))
      let leaves = fan.map(((angle, length)) => leaf(polar(1.6mm, angle).map(n => n + 8.4mm), angle, length, spread: 15deg))
      draw(fill: gold, ..leaves.join())
      diamond(8.4mm, 8.4mm, 0.8mm, navy)
    })
  },
  seal: game => {
    scallops(12mm, 1.4mm, 32, fill: gold)
    for (radius, fill) in ((11.1mm, white), (10.85mm, navy), (9.6mm, pale-gold)) { disc(0pt, 0pt, radius, fill: fill) }
    emblem(game, 14.5mm, navy, white)
  },
)

#let fretwork = (
  ink: crimson,
  accent: rgb("#96722a"),
  margin: (left: 26mm, right: 26mm, top: 22mm, bottom: 22mm),
  flank: height => laurel(height, gold),
  background: (game, width, height) => {
    frame(width, height, 9mm, 2.4pt + crimson)
    frame(width, height, 10.6mm, 0.5pt + crimson)
    // One unbroken line that ties a square knot in each corner.
    let (inset, unit) = (13.5mm, 2.6mm)
    let knot = ((5, 0), (5, 2), (0, 2), (0, 0), (2, 0), (2, 5), (0, 5)).map(point => point.map(n => n * unit))
    corners(width, height, inset, {
      let line = ((width / 2 - inset - 9mm, 0pt), ..knot, (0pt, height / 2 - inset))
      draw(stroke: 1pt + gold, ..path(line))
      let inner = ((16, 1), (6, 1), (6, 3.5), (3.5, 3.5), (3.5, 6), (1, 6), (1, 16))
      draw(stroke: 0.45pt + gold, ..path(inner.map(point => point.map(n => n * unit))))
      diamond(unit, unit, 1.3mm, crimson)
      for (x, y) in ((16.6, 1), (1, 16.6)) { diamond(x * unit, y * unit, 0.7mm, gold) }
    })
    for y in (inset, height - inset) {
      diamond(width / 2, y, 1.8mm, crimson)
      for x in (-5mm, 5mm) { diamond(width / 2 + x, y, 1.1mm, gold) }
    }
  },
  seal: game => {
    at(0pt, 0pt, rect(width: 22mm, height: 22mm, radius: 2mm, fill: crimson))
    at(0pt, 0pt, rect(width: 19.6mm, height: 19.6mm, radius: 1.1mm, stroke: 0.6pt + white))
    emblem(game, 16.5mm, white, crimson)
  },
)

// The left side of a board, from the top: a 3-3 invasion, and an approach below it.
#let go-position = (
  "......", "..OX..", ".OOX..", ".OXX..", ".OX...", ".XX...", "......", "......",
  "..X...", "......", "......", "..O...", "....O.", "...X..", "..X.XO", "......", "......",
)

#let go-panel(width, height) = {
  let (edge, wood) = (8mm, rgb("#5c4320"))
  let step = (height - 2 * edge) / (go-position.len() - 1)
  place(rect(width: width, height: height, fill: rgb("#e5c283")))
  let across = range(go-position.len()).map(n => path(((edge, edge + n * step), (width, edge + n * step))))
  let down = range(6).map(n => path(((edge + n * step, edge), (edge + n * step, height - edge))))
  draw(stroke: 0.5pt + wood, ..across.join(), ..down.join())
  draw(stroke: 1.2pt + wood, ..path(((width, edge), (edge, edge), (edge, height - edge), (width, height - edge))))
  disc(edge + 3 * step, height / 2, 0.8mm, fill: wood)
  for (row, line) in go-position.enumerate() {
    for (column, point) in line.clusters().enumerate() {
      if point != "." { stone(edge + column * step, edge + row * step, step * 0.48, point == "X") }
    }
  }
}

#let chess-panel(width, height) = {
  let (step, cream) = (height / 8, rgb("#efe5cb"))
  let men = ("0 2": "rook", "1 0": "pawn", "2 1": "queen", "4 2": "knight", "5 0": "pawn", "6 2": "pawn", "7 1": "king")
  place(rect(width: width, height: height, fill: cream))
  for row in range(8) {
    for column in range(3) {
      let (x, y, dark) = ((column + 0.5) * step, (row + 0.5) * step, calc.odd(row + column))
      if dark { at(x, y, square(size: step, fill: green)) }
      let name = men.at(str(row) + " " + str(column), default: none)
      if name != none { at(x, y, origin(chessman(name, step * 0.82, if dark { pale-gold } else { green }))) }
    }
  }
}

#let board = (
  ink: green,
  accent: rgb("#96722a"),
  margin: (left: 94mm, right: 22mm, top: 21mm, bottom: 20mm),
  flank: none,
  seal: none,
  background: (game, width, height) => {
    let inset = 10mm
    let tall = height - 2 * inset
    let panel = if game == "go" { go-panel } else { chess-panel }
    place(top + left, dx: inset, dy: inset, box(width: tall * 3 / 8, height: tall, panel(tall * 3 / 8, tall)))
    let edge = inset + tall * 3 / 8
    draw(stroke: 1.4pt + green, ..path(((edge, inset), (edge, height - inset))))
    frame(width, height, inset, 1.4pt + green)
    place(top + left, dx: edge - inset, frame(width - edge + inset, height, inset + 2mm, 0.5pt + gold))
  },
)

#let designs = (classic: classic, laurel: fretwork, board: board)
