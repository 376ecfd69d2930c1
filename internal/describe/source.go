package describe

import (
	"cmp"

	"proflens/model"
)

// BaseLinesTitle heads the base costs of a file that has changed.
const BaseLinesTitle = "The base side, by the line numbers of its own version"

// ChangedFile says why the sides of a listing are kept apart.
func ChangedFile(l model.Listing) string {
	if l.Edit != nil {
		return "The base has its own line numbers for this file: " + l.Changed
	}
	return "The base may have run another version of this file: " + l.Changed
}

// EditTitle names the two versions that a listing's Edit is between.
func EditTitle(l model.Listing) string {
	base, next := cmp.Or(l.Base.Version, l.Base.Path), cmp.Or(l.Source.Version, "the working file")
	if base == l.Source.Path {
		base = "the working file"
	}
	if l.Base.Version != "" && BaseName(l.BaseFile) != BaseName(l.File) {
		base = BaseName(l.BaseFile) + " of " + base
	}
	return "The edit from " + base + " to " + next
}

// VersionNotes say which versions a listing has or lacks, and how sure that is.
func VersionNotes(l model.Listing) (notes []string) {
	note := func(lead, text, end string) {
		if text != "" {
			notes = append(notes, lead+text+end)
		}
	}
	if l.Edit == nil {
		note("This text is from ", l.Source.Version, ".")
	}
	note("The version that ran was not found: ", l.Source.Wanted, ".")
	note("Version not confirmed: ", l.Source.Doubt, ".")
	note("The base's version was not found: ", l.Base.Wanted, ".")
	note("The base's version is not confirmed: ", l.Base.Doubt, ".")
	if l.Base.Wanted != "" {
		note("The base: ", l.Base.Problem, ".")
	}
	return notes
}

// NewSide returns the header of a comparison's new side alone.
func NewSide(h model.Header) model.Header {
	return model.Header{Type: h.Type, Totals: h.Totals}
}

// BaseSide returns a comparison's base side as if it stood alone: its header, and its costs on lines.
func BaseSide(h model.Header, lines []model.Line) (model.Header, []model.Line) {
	alone := make([]model.Line, len(lines))
	for i, l := range lines {
		alone[i] = model.Line{File: l.File, Line: l.Line, Cost: model.Cost{Flat: l.BaseFlat, Cum: l.BaseCum}}
	}
	return model.Header{Type: h.Type, Totals: h.Base}, alone
}
