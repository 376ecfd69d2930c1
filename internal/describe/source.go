package describe

import "proflens/model"

// BaseLinesTitle heads the base costs of a file that has changed.
const BaseLinesTitle = "The base side, by the line numbers of its own version"

// ChangedFile says why the sides of a listing are kept apart.
func ChangedFile(l model.Listing) string {
	return "The base may have run another version of this file: " + l.Changed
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
