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
		o.HotSpots.Remark = describe.HotSpotsMeaning
	}
	return o
}
