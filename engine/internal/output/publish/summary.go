package publish

import (
	"fmt"

	"proflens/internal/describe"
	"proflens/internal/palette"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

// An overview is the summary that heads the report of one profile.
type overview struct {
	Recorded, OtherTypes string
	Owners               []ownerShare
	HotSpots             table
}

type ownerShare struct {
	swatch
	// Width is a percentage of the bar.
	Width string
}

// whyEmpty says why a report has no figures, if it has none.
func (r Report) whyEmpty() string {
	switch h := r.Header; {
	case h.Kept != 0 || h.Base.Kept != 0:
		return ""
	case h.Filtered() || h.Base.Filtered():
		return "No sample passes the filters."
	}
	return "This sample type has no values. The program may have been idle, or another sample type may have some."
}

func (r Report) overview(names *pool[string]) *overview {
	const mostHotSpots = 5
	s := r.Summary
	if r.Header.Compared || s.Kept == 0 {
		return nil
	}
	o := &overview{Recorded: plain.Text(describe.Recorded(s, r.Contents, r.Query))}
	var others []string
	for _, other := range describe.OtherTypes(s.Type, r.Contents) {
		others = append(others, other.Text)
	}
	o.OtherTypes = plain.Text(describe.AlsoHolds(others))
	for _, owner := range describe.OwnersInUse(s) {
		width := fmt.Sprintf("%.2f", 100*units.Share(max(owner.Total, -owner.Total), s.Kept))
		o.Owners = append(o.Owners, ownerShare{swatchOf(palette.OfOwner(owner.Owner), describe.OwnerShare(s, owner)), width})
	}
	if len(s.HotSpots) > 0 {
		o.HotSpots = functionTable(describe.HotSpotsTitle, describe.HotSpots(s), describe.First(s.HotSpots, mostHotSpots), 0, names, func(h model.HotSpot) string { return h.Name })
		for i, row := range o.HotSpots.Rows { // only the function's own name leads to its box
			name := &row.Cells[len(row.Cells)-1]
			name.Text, name.Note = plain.Text(s.HotSpots[i].Name), plain.Text(describe.MainCallee(s.HotSpots[i]))
		}
		o.HotSpots.Remark = describe.HotSpotsMeaning
	}
	return o
}
