package engine

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"proflens/engine/internal/report"
	"proflens/model"
)

// companionOf returns the position of the sample type that counts the objects of a heap's bytes, or the bytes of its objects, or else -1.
func (a *Analysis) companionOf(q model.Query) int {
	shown, err := a.pickType(q.SampleType)
	if err != nil || a.comparison != nil {
		return -1
	}
	for _, endings := range [][2]string{{"space", "objects"}, {"objects", "space"}, {"bytes", "objects"}, {"objects", "bytes"}} {
		if stem, found := strings.CutSuffix(a.types[shown].Name, endings[0]); found {
			if at := slices.IndexFunc(a.types, func(t model.SampleType) bool { return t.Name == stem+endings[1] }); at >= 0 {
				return at
			}
		}
	}
	return -1
}

// addCompanion gives each row of a heap its objects beside its bytes, or the reverse.
func (a *Analysis) addCompanion(ctx context.Context, q model.Query, top *model.Top) error {
	position := a.companionOf(q)
	if position < 0 {
		return nil
	}
	q.SampleType = strconv.Itoa(position)
	other, err := withSides(ctx, a, q, report.Top)
	byName := make(map[string]*model.TopRow, len(other.Rows))
	for i := range other.Rows {
		byName[other.Rows[i].Name] = &other.Rows[i]
	}
	top.Companion = other.Type
	for i, row := range top.Rows {
		if found := byName[row.Name]; found != nil {
			top.Rows[i].CompanionFlat, top.Rows[i].CompanionCum = found.Flat, found.Cum
		}
	}
	return err
}
