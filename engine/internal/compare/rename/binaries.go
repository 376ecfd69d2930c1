package rename

import (
	"path"
	"slices"
	"strings"

	"proflens/engine/internal/store/index"
	"proflens/internal/lazy"
)

var (
	notAProgram = lazy.Regexp(`(?i)\.(so|dylib|dll|ko|map|oat|odex|jar)\b|^\[`)
	version     = lazy.Regexp(`[-_.]?\d+`)
)

// Binaries maps the base side's binaries to their successors on the new side: the main
// program if each side has just one, and libraries whose names differ only in their version.
// It lists only binaries with unsymbolized frames, which are named after them.
func Binaries(base, changed *index.Index) map[string]string {
	groups := map[string]*[2][]string{}
	for i, x := range []*index.Index{base, changed} {
		for _, m := range x.Mappings {
			file := x.String(m.File)
			if file == "" || strings.HasPrefix(file, "//") { // as in //anon
				continue
			}
			key := ""
			if name := path.Base(file); notAProgram().MatchString(name) {
				key = version().ReplaceAllString(name, "")
			}
			if groups[key] == nil {
				groups[key] = &[2][]string{}
			}
			if !slices.Contains(groups[key][i], file) {
				groups[key][i] = append(groups[key][i], file)
			}
		}
	}
	found := map[string]string{}
	for _, k := range groups {
		if len(k[0]) == 1 && len(k[1]) == 1 && path.Base(k[0][0]) != path.Base(k[1][0]) &&
			hasUnsymbolizedFrame(base, k[0][0]) && hasUnsymbolizedFrame(changed, k[1][0]) {
			found[k[0][0]] = k[1][0]
		}
	}
	return found
}

// hasUnsymbolizedFrame reports whether some frame in a binary has no function name.
func hasUnsymbolizedFrame(x *index.Index, file string) bool {
	mapped := make([]bool, len(x.Mappings))
	for i, m := range x.Mappings {
		mapped[i] = x.String(m.File) == file
	}
	for location, l := range x.Locations {
		if l.Mapping == index.None || !mapped[l.Mapping] {
			continue
		}
		if f := x.LinesOf(uint32(location))[0].Function; f == index.None || x.Functions[f].Name == 0 && x.Functions[f].SystemName == 0 {
			return true
		}
	}
	return false
}
