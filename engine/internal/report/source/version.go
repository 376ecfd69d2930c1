package source

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// A version is what one side's profile tells of the source file that it ran.
type version struct {
	// builds are the ids of the binaries with code from the file; "" for one without.
	builds map[string]bool
	// starts are where each function begins, and places all that were recorded in it.
	starts, places map[string]map[position]bool
}

func readVersion(ctx context.Context, v *view.View, holds func(function, file string) bool) (version, error) {
	nameOf, fileOf, err := v.Functions(ctx)
	if err != nil {
		return version{}, err
	}
	x := v.Catalog.Index
	inFile := make([]bool, len(x.Functions))
	for function := range uint32(len(inFile)) {
		inFile[function] = holds(nameOf(function), fileOf(function))
	}
	found := version{map[string]bool{}, map[string]map[position]bool{}, map[string]map[position]bool{}}
	note := func(in map[string]map[position]bool, name string, p position) {
		if p.line > 0 && in[name] == nil {
			in[name] = map[position]bool{}
		}
		if p.line > 0 {
			in[name][p] = true
		}
	}
	for location, where := range x.Locations {
		for _, l := range x.LinesOf(uint32(location)) {
			if l.Function == index.None || !inFile[l.Function] {
				continue
			}
			build := ""
			if where.Mapping != index.None {
				build = x.String(x.Mappings[where.Mapping].BuildID)
			}
			found.builds[build] = true
			note(found.starts, nameOf(l.Function), position{line: int(x.Functions[l.Function].StartLine)})
			note(found.places, nameOf(l.Function), position{line: int(l.Line), column: int(l.Column)})
		}
	}
	return found, nil
}

func (v version) identified() bool { return len(v.builds) > 0 && !v.builds[""] }

// moved counts the functions that both sides have, and those of them that share no position.
func moved(base, changed map[string]map[position]bool) (common, apart int) {
	for name, positions := range base {
		if others := changed[name]; others != nil {
			common++
			if !slices.ContainsFunc(slices.Collect(maps.Keys(positions)), func(p position) bool { return others[p] }) {
				apart++
			}
		}
	}
	return common, apart
}

// A history is all that is known of one file in a comparison.
type history struct {
	versions [2]version
	recorded [2]time.Time
	name     string
	source   model.Source
}

// doubt says why the base side may have run another version than the file that
// was found; empty when nothing suggests that. A profile holds no source, so it errs towards doubt.
func (h history) doubt(lines []model.Line) string {
	base, changed := h.versions[report.Base], h.versions[report.New]
	library := parseLibrary(normalize(h.name))
	_, startsApart := moved(base.starts, changed.starts)
	common, placesApart := moved(base.places, changed.places)
	switch {
	case base.identified() && maps.Equal(base.builds, changed.builds), library.version != "":
		return ""
	case len(changed.builds) == 0 && h.isBasesOwn():
		return ""
	case len(changed.builds) == 0:
		return "only the base side has this path"
	case startsApart > 0:
		return "its functions start on other lines"
	case h.modified().After(h.recorded[report.Base]) && !h.modified().After(h.recorded[report.New]):
		return "it was saved between the two recordings"
	case library.inGoRoot:
		return ""
	case base.identified() && changed.identified():
		return "the two sides are different builds"
	case placesApart > 0 && 4*placesApart >= common, costsLieApart(lines):
		return "the two sides have their costs on other lines"
	}
	return ""
}

// isBasesOwn reports whether the file lies where the base side recorded it, untouched since.
func (h history) isBasesOwn() bool {
	return h.source.Path == "" || h.source.Path == filepath.FromSlash(normalize(h.name)) && !h.modified().After(h.recorded[report.Base])
}

// modified is zero without a file.
func (h history) modified() time.Time {
	info, err := os.Stat(h.source.Path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// costsLieApart reports whether each side has a quarter of its cost on lines where the other has none.
func costsLieApart(lines []model.Line) bool {
	var all, alone [2]float64
	for _, l := range lines {
		costs := [2]int64{report.New: l.Cum, report.Base: l.BaseCum}
		for side, cost := range costs {
			all[side] += float64(view.Abs(cost))
			if costs[1-side] == 0 {
				alone[side] += float64(view.Abs(cost))
			}
		}
	}
	return 4*alone[report.New] > all[report.New] && 4*alone[report.Base] > all[report.Base]
}
