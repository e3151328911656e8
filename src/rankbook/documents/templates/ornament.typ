// Vector ornament. `at` centres its body on a point, and most shapes here are drawn round the origin.

#let at(x, y, body) = place(top + left, dx: x, dy: y, block(width: 0pt, height: 0pt, place(center + horizon, body)))
#let draw(..parts) = place(top + left, curve(..parts))
#let path(points) = (curve.move(points.first()), ..points.slice(1).map(curve.line))
#let disc(x, y, radius, ..style) = place(top + left, dx: x - radius, dy: y - radius, circle(radius: radius, ..style))
#let origin(body) = block(width: 0pt, height: 0pt, body)
#let frame(width, height, inset, stroke) = place(
  top + left, dx: inset, dy: inset, rect(width: width - 2 * inset, height: height - 2 * inset, stroke: stroke),
)

// The same shape in each corner, mirrored. It is drawn for the top left.
#let corners(width, height, inset, body) = for (x, across) in ((inset, 100%), (width - inset, -100%)) {
  for (y, down) in ((inset, 100%), (height - inset, -100%)) { at(x, y, scale(x: across, y: down, origin(body))) }
}

#let diamond(x, y, radius, fill) = draw(
  fill: fill, ..path(((x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius))), curve.close(mode: "straight"),
)

// A rule that tapers to both ends, with a diamond in the middle.
#let divider(width, colour) = block(width: width, height: 0pt, {
  for (tip, root) in ((0pt, width / 2 - 3mm), (width, width / 2 + 3mm)) {
    draw(fill: colour, ..path(((tip, 0pt), (root, -0.5pt), (root, 0.5pt))))
  }
  diamond(width / 2, 0pt, 1.2mm, colour)
})

// Two interlaced waves along the x axis, as on a banknote. They are filled slivers, which swell like an engraver's line
// and take typst far less time than stroked curves.
#let braid(length, height, colour) = {
  let count = int(calc.round(length / (height * 1.9)))
  let step = length / count
  let slivers = for n in range(count) {
    let (start, middle, end) = (n, n + 0.5, n + 1).map(it => it * step)
    (curve.move((start, 0pt)), curve.quad((middle, height), (end, 0pt)), curve.quad((middle, -height), (start, 0pt)))
    (curve.quad((middle, height * 0.76), (end, 0pt)), curve.quad((middle, -height * 0.76), (start, 0pt)))
  }
  draw(fill: colour, fill-rule: "even-odd", ..slivers)
}

#let polar(radius, angle) = (radius * calc.cos(angle), radius * calc.sin(angle))

#let scallops(radius, bulge, count, ..style) = {
  let angle(n) = n * 360deg / count
  let arcs = range(count).map(n => curve.quad(polar(radius + bulge, angle(n + 0.5)), polar(radius, angle(n + 1))))
  draw(..style, curve.move(polar(radius, angle(0))), ..arcs)
}

// A leaf that grows from `from` towards `angle`.
#let leaf(from, angle, length, spread: 42deg) = {
  let point(reach, turn) = from.zip(polar(length * reach, angle + turn)).map(array.sum)
  (curve.move(from), curve.quad(point(0.52, spread), point(1, 0deg)), curve.quad(point(0.52, -spread), from))
}

// The left half of a wreath, centred on the origin.
#let laurel(height, colour) = {
  let radius = height * 0.56
  let point(angle) = { let (x, y) = polar(radius, angle); (x * 0.8 + radius * 0.66, y + height * 0.05) }
  draw(stroke: 0.7pt + colour, ..path(range(116, 227, step: 10).map(n => point(n * 1deg))))
  let leaves = for n in range(7) {
    let (angle, length) = (130deg + n * 14.5deg, height * (0.27 - n * 0.012))
    leaf(point(angle), angle + 57deg, length) + leaf(point(angle + 4deg), angle + 133deg, length * 0.9)
  }
  draw(fill: colour, ..leaves, ..leaf(point(225deg), 310deg, height * 0.2))
}

#let stone(x, y, radius, black) = {
  disc(x + radius * 0.07, y + radius * 0.11, radius, fill: rgb("#b98f4e"))
  disc(x, y, radius, fill: if black { rgb("#20242a") } else { rgb("#fdfcf8") })
  let point(reach, angle) = (x, y).zip(polar(radius * reach, angle)).map(array.sum)
  let (start, end, bow) = if black { (190deg, 260deg, 225deg) } else { (0deg, 90deg, 45deg) }
  draw(
    fill: if black { rgb("#6b727c") } else { rgb("#e4dfd2") },
    curve.move(point(0.76, start)), curve.quad(point(1.06, bow), point(0.76, end)),
    curve.quad(point(0.8, bow), point(0.76, start)),
  )
}

// Chessmen on a square of 100. Two numbers are a line, four a curve, and `none` starts a new outline.
#let foot = (none, (24, 92), (24, 88), (24, 83, 30, 83), (70, 83), (76, 83, 76, 88), (76, 92))
#let ball(x, y, r) = (
  none, (x - r, y), ..range(8).map(n => {
    let (control, end) = (polar(r * 1.0824, 202.5deg + n * 45deg), polar(r, 225deg + n * 45deg))
    (x + control.at(0), y + control.at(1), x + end.at(0), y + end.at(1))
  }),
)
#let chessmen = (
  knight: (
    none, (31, 80), (31, 68, 42, 59), (50, 52, 49, 43), (44, 48, 37, 49), (33, 50, 30, 55), (27, 59, 23, 56),
    (16, 53, 17, 47), (24, 37, 28, 28), (31, 21, 39, 17), (39, 7), (47, 14), (51, 6), (55, 15),
    (76, 22, 76, 50), (76, 66, 70, 80), none, (32, 32), (38, 32, 40, 27), (34, 27, 32, 32), ..foot,
  ),
  rook: (
    none, (29, 16), (38, 16), (38, 23), (45, 23), (45, 16), (55, 16), (55, 23), (62, 23), (62, 16), (71, 16),
    (71, 30), (64, 36), (36, 36), (29, 30), none, (37, 39), (63, 39), (63, 66, 70, 80), (30, 80), (37, 66, 37, 39), ..foot,
  ),
  pawn: (
    ..ball(50, 33, 12), none, (37, 47), (63, 47), (63, 52), (56, 53), (57, 70, 68, 80), (32, 80), (43, 70, 44, 53),
    (37, 52), ..foot,
  ),
  queen: (
    none, (31, 80), (30, 62, 17, 30), (35, 52), (36, 20), (50, 50), (64, 20), (65, 52), (83, 30), (70, 62, 69, 80),
    ..ball(15, 24, 4), ..ball(35, 14, 4), ..ball(65, 14, 4), ..ball(85, 24, 4), ..foot,
  ),
  king: (
    none, (47, 5), (53, 5), (53, 12), (60, 12), (60, 18), (53, 18), (53, 26), (47, 26), (47, 18), (40, 18), (40, 12),
    (47, 12), none, (31, 33), (50, 23, 69, 33), (61, 50), (39, 50), none, (35, 53), (65, 53), (65, 57), (58, 58),
    (59, 71, 69, 80), (31, 80), (41, 71, 42, 58), (35, 57), ..foot,
  ),
)

#let chessman(name, size, fill) = {
  let (parts, fresh) = ((), true)
  for step in chessmen.at(name) {
    if step == none { fresh = true; continue }
    let points = step.map(n => (n - 50) * size / 100).chunks(2)
    parts.push((if fresh { curve.move } else if points.len() == 1 { curve.line } else { curve.quad })(..points))
    fresh = false
  }
  draw(fill: fill, fill-rule: "even-odd", ..parts)
}

// A knight, or four stones in a crosscut, in two colours.
#let emblem(game, size, colour, ground) = if game == "chess" { chessman("knight", size, colour) } else {
  let (step, reach) = (size * 0.2, size * 0.5)
  let lines = for n in (-step, step) { path(((n, -reach), (n, reach))) + path(((-reach, n), (reach, n))) }
  draw(stroke: 0.5pt + colour, ..lines)
  for x in (-1, 1) {
    for y in (-1, 1) {
      disc(x * step, y * step, step * 0.94, fill: colour)
      if x != y { disc(x * step, y * step, step * 0.94 - 0.6pt, fill: ground) }
    }
  }
}
