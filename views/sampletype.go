package views

import (
	"context"
	"slices"
	"strconv"

	"proflens/internal/background"
	"proflens/model"
)

// fitted drops what the back end cannot have: a sample type that it lacks, work without a comparison, and a range of time.
func fitted(q model.Query, b Backend) model.Query {
	if typeIndex(q, b) < 0 {
		q.SampleType = ""
	}
	if !isComparison(b) {
		q.Work = model.Work{}
	}
	if !hasTimes(b) || b.Recording.Compared() {
		q.Time = model.TimeRange{}
	}
	return q
}

// typeIndex returns the position of the query's sample type, or -1.
func typeIndex(q model.Query, b Backend) int {
	if q.SampleType == "" {
		return b.DefaultType
	}
	if i, err := strconv.Atoi(q.SampleType); err == nil && i >= 0 && i < len(b.SampleTypes) {
		return i
	}
	return slices.IndexFunc(b.SampleTypes, func(t model.SampleType) bool { return t.Name == q.SampleType })
}

// typeName returns what a query calls the sample type at a position.
func typeName(i int, b Backend) string {
	name := b.SampleTypes[i].Name
	_, numeric := strconv.Atoi(name)
	switch {
	case i == b.DefaultType:
		return ""
	case name == "" || numeric == nil || slices.IndexFunc(b.SampleTypes, func(t model.SampleType) bool { return t.Name == name }) != i:
		return strconv.Itoa(i) // the name would pick another
	}
	return name
}

// leaveEmptyType turns from a default sample type without values to one that has some, if possible in the same unit.
func (w *Workspace) leaveEmptyType() {
	b := w.host.Backend()
	background.Run(w.summary, func(ctx context.Context) (string, error) {
		found := ""
		for i, t := range b.SampleTypes {
			h, err := b.Header(ctx, model.Query{SampleType: typeName(i, b)})
			switch {
			case err != nil:
				return "", err
			case h.Total == 0 && h.Base.Total == 0:
			case t.Unit == b.SampleTypes[b.DefaultType].Unit:
				return typeName(i, b), nil
			case found == "":
				found = typeName(i, b)
			}
		}
		return found, nil
	}, func(name string, err error) {
		if err == nil && name != "" {
			w.standIn = name
			w.edit(func(q *model.Query) { q.SampleType = name })()
		}
	})
}
