package state

import (
	"slices"
	"strconv"

	"proflens/model"
)

// fitted drops from a request what the open profiles cannot give, such as a sample type or a tag that they lack.
func fitted(r model.Request, c model.Contents) model.Request {
	if TypeIndex(r.Query, c) < 0 {
		r.Query.SampleType = ""
	}
	if !c.Compared() {
		r.Query.Work, r.Disassembly.Side = model.Work{}, ""
	}
	if c.Recording == nil || c.ComparesTimes() {
		r.Query.Time = model.TimeRange{}
	}
	if c.Recording == nil || !slices.Contains(c.Recording.Info.TagKeys, r.Timeline.By) {
		r.Timeline.By = ""
	}
	if !c.HasSpans() || c.Compared() {
		r.Query.Spans = model.SpanPick{}
	}
	if r.Panel != model.SandwichPanel {
		r.Sandwich.Middle = ""
	}
	derivesPools := r.Trend.By == model.PoolKey && r.Query.ThreadKey != ""
	if c.Series == nil || !slices.Contains(c.Series.Keys, r.Trend.By) && !derivesPools {
		r.Trend.By = ""
	}
	return r
}

// TypeIndex returns the position of the query's sample type, or -1.
func TypeIndex(q model.Query, c model.Contents) int {
	if q.SampleType == "" {
		return c.DefaultType
	}
	if i, err := strconv.Atoi(q.SampleType); err == nil && i >= 0 && i < len(c.SampleTypes) {
		return i
	}
	return slices.IndexFunc(c.SampleTypes, func(t model.SampleType) bool { return t.Name == q.SampleType })
}

// TypeName returns what a query calls the sample type at a position.
func TypeName(i int, c model.Contents) string {
	name := c.SampleTypes[i].Name
	_, notNumeric := strconv.Atoi(name)
	switch {
	case i == c.DefaultType:
		return ""
	case name == "" || notNumeric == nil || slices.IndexFunc(c.SampleTypes, func(t model.SampleType) bool { return t.Name == name }) != i:
		return strconv.Itoa(i) // the name would pick another type
	}
	return name
}

// ShowsWall reports whether the query's sample type is wall time by status.
func ShowsWall(q model.Query, c model.Contents) bool {
	wall := c.WallByStatus()
	return wall >= 0 && wall == TypeIndex(q, c)
}
