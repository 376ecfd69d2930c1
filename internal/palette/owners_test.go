package palette

import (
	"image/color"
	"math"
	"testing"

	"proflens/model"
)

type matrix [3][3]float64

func (m matrix) times(v [3]float64) (out [3]float64) {
	for i, row := range m {
		out[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return out
}

// visions act on linear RGB. They are from Machado, Oliveira and Fernandes (2009), at full severity.
var visions = map[string]matrix{
	"usual":        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"protanopia":   {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
	"deuteranopia": {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
	"tritanopia":   {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
}

// seen returns a colour in Oklab, where a distance of 0.02 can just be noticed.
func seen(c color.RGBA, vision matrix) [3]float64 {
	linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
	cones := matrix{{0.4122, 0.5363, 0.0514}, {0.2119, 0.6807, 0.1074}, {0.0883, 0.2817, 0.6300}}.times(vision.times([3]float64{linear(c.R), linear(c.G), linear(c.B)}))
	for i := range cones {
		cones[i] = math.Cbrt(cones[i])
	}
	return matrix{{0.2105, 0.7936, -0.0041}, {1.9780, -2.4286, 0.4506}, {0.0259, 0.7828, -0.8087}}.times(cones)
}

func TestEveryoneCanTellTheOwnersApart(t *testing.T) {
	for _, dark := range []bool{false, true} {
		for name, vision := range visions {
			for i, one := range model.Owners {
				for _, other := range model.Owners[:i] {
					a, b := seen(For(dark).OwnerFill(one), vision), seen(For(dark).OwnerFill(other), vision)
					if distance := math.Hypot(a[0]-b[0], math.Hypot(a[1]-b[1], a[2]-b[2])); distance < 0.05 {
						t.Errorf("dark %t, %s: %s and %s are %.3f apart", dark, name, one, other, distance)
					}
				}
			}
		}
	}
}

func TestEveryoneCanTellTheStatusesApart(t *testing.T) {
	for _, dark := range []bool{false, true} {
		for name, vision := range visions {
			for i, one := range model.Statuses {
				for _, other := range model.Statuses[:i] {
					a, b := seen(For(dark).StatusFill(one), vision), seen(For(dark).StatusFill(other), vision)
					if distance := math.Hypot(a[0]-b[0], math.Hypot(a[1]-b[1], a[2]-b[2])); distance < 0.07 {
						t.Errorf("dark %t, %s: %s and %s are %.3f apart", dark, name, one, other, distance)
					}
				}
			}
		}
	}
}
