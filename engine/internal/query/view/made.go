package view

import (
	"context"
	"slices"
	"strings"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/store/index"
	"proflens/internal/units"
	"proflens/model"
)

// The places that a view makes up, in View.made. The stand-ins are followed by the values of tags.
const (
	noStackPlace = iota
	firstStandInPlace
)

func (v *View) firstTagPlace() int { return firstStandInPlace + len(v.standIns.all) }

// madeLocation returns the location of a made-up place.
func (v *View) madeLocation(place int) uint32 { return uint32(len(v.Catalog.Index.Locations) + place) }

// makeLocations adds the made-up places, among them one for each value of a tag root or leaf.
func (v *View) makeLocations() {
	v.made = []frames.Place{{Function: model.NoStack}}
	for _, s := range v.standIns.all {
		v.made = append(v.made, frames.Place{Function: s.name})
	}
	// Stacks are leaf first, and the first key of each list is nearest the root.
	keys := slices.Concat(v.Query.TagRoots, v.Query.TagLeaves)
	slices.Reverse(keys)
	if len(keys) == 0 {
		return
	}
	table := v.Tags()
	v.tagFrames = make([]uint32, table.Sets()*len(keys))
	for k, name := range keys {
		key := table.Find(name)
		byName := map[string]uint32{}
		var texts []string
		for set := range table.Sets() {
			texts = texts[:0]
			for _, numeric := range []bool{false, true} {
				for _, id := range table.Of(uint32(set)) {
					switch value := table.Values[id]; {
					case value.Key != key || value.Numeric != numeric:
					case numeric:
						texts = append(texts, units.TagFrame(value.Number, table.Keys[key].GivenUnit))
					default:
						texts = append(texts, value.Text)
					}
				}
			}
			text := strings.Join(texts, ",")
			location, ok := byName[text]
			if !ok {
				location = v.madeLocation(len(v.made))
				byName[text], v.made = location, append(v.made, frames.Place{Function: text, File: name})
			}
			v.tagFrames[set*len(keys)+k] = location
		}
	}
}

// A Line is one frame of a stack in full.
type Line struct {
	// Frame is a position in View.Frames.
	Frame uint32
	// Line is as in the index. For a frame that the view made up, such as a tag
	// root, its Function is index.None and Made is set.
	index.Line
	Made bool
}

// AppendLines appends the lines of a location that survive, innermost first.
// Locations from len(Index.Locations) on are made up by the view.
func (v *View) AppendLines(to []Line, location uint32) []Line {
	all := v.Catalog.Index.Lines
	for at := v.spans[location].from; at < v.spans[location].to; at++ {
		if line := v.line(at); int(line) < len(all) {
			to = append(to, Line{Frame: v.frameOf[line], Line: all[line]})
		} else {
			to = append(to, Line{Frame: v.frameOf[line], Line: index.Line{Function: index.None}, Made: true})
		}
	}
	return to
}

// Locations returns how many locations there are, with those made up.
func (v *View) Locations() int { return len(v.spans) }

// Functions returns each function's name and cleaned file under the view's query.
func (v *View) Functions(ctx context.Context) (name, file func(function uint32) string, err error) {
	functions, err := v.Catalog.functionNames(ctx, v.naming)
	if err != nil {
		return nil, nil, err
	}
	files, err := v.Catalog.fileNames(ctx, true)
	return functions.Text, files.Text, err
}
