// Package bezier follows the paths of a call graph's arrows: a start, and then three points for each cubic curve.
package bezier

import "proflens/model"

// At returns the point at t, from 0 to 1, of a path's first curve.
func At(path []model.Point, t float64) (at model.Point) {
	u := 1 - t
	for i, weight := range [4]float64{u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t} {
		at.X += weight * path[i].X
		at.Y += weight * path[i].Y
	}
	return at
}

// Flatten returns the corners of a line that follows a path in so many steps for each curve that is not upright.
func Flatten(path []model.Point, steps int) []model.Point {
	line := []model.Point{path[0]}
	for ; len(path) >= 4; path = path[3:] {
		if x := path[0].X; path[1].X != x || path[2].X != x || path[3].X != x {
			for step := 1; step < steps; step++ {
				line = append(line, At(path, float64(step)/float64(steps)))
			}
		}
		line = append(line, path[3])
	}
	return line
}
