package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/index"
	"proflens/internal/units"
)

// A Column says where a file has a common sample type, and what converts its values to the common unit.
type Column struct {
	Position int
	Factor   int64
}

// A Plan is how several files become one.
type Plan struct {
	Header builder.Header
	// Columns has, for each file, one for each of the header's sample types.
	Columns  [][]Column
	Warnings []string
}

// Reconcile keeps the sample types that all files have, by name and in the
// finest unit, and combines the rest of the headers as pprof does.
func Reconcile(headers []builder.Header, names []string) (Plan, error) {
	p := Plan{Columns: make([][]Column, len(headers))}
	for position := range headers[0].SampleTypes {
		p.addType(headers, position)
	}
	if len(p.Header.SampleTypes) == 0 {
		return Plan{}, nothingInCommon(headers, names)
	}
	p.Header.DropFrames, p.Header.KeepFrames = headers[0].DropFrames, headers[0].KeepFrames
	p.Header.PeriodType = headers[0].PeriodType
	var dropped []string
	for i, h := range headers {
		p.combine(h, p.Columns[i])
		for position, t := range h.SampleTypes {
			if !slices.ContainsFunc(p.Columns[i], func(c Column) bool { return c.Position == position }) && !slices.Contains(dropped, t.Type) {
				dropped = append(dropped, t.Type)
			}
		}
	}
	if len(dropped) > 0 {
		p.Warnings = append(p.Warnings, "Sample types that not all files share were left out: "+strings.Join(dropped, ", ")+".")
	}
	if i := slices.IndexFunc(headers, func(h builder.Header) bool {
		return h.DropFrames != p.Header.DropFrames || h.KeepFrames != p.Header.KeepFrames
	}); i >= 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s asks for other frames to be dropped than %s, whose rule applies to all, as in pprof.", names[i], names[0]))
	}
	return p, nil
}

// addType adds a sample type of the first file, if all have it. Where two
// types of a file share a name, the second matches the second.
func (p *Plan) addType(headers []builder.Header, position int) {
	common := headers[0].SampleTypes[position]
	occurrence := slices.Index(positionsOf(headers[0], common.Type), position)
	columns := make([]Column, len(headers))
	for i, h := range headers {
		positions := positionsOf(h, common.Type)
		if occurrence >= len(positions) {
			return
		}
		var ok bool
		columns[i].Position = positions[occurrence]
		common.Unit, ok = units.Finest(common.Unit, h.SampleTypes[columns[i].Position].Unit)
		if !ok {
			return
		}
	}
	p.Header.SampleTypes = append(p.Header.SampleTypes, common)
	for i, c := range columns {
		c.Factor = units.Ratio(headers[i].SampleTypes[c.Position].Unit, common.Unit)
		p.Columns[i] = append(p.Columns[i], c)
	}
}

func positionsOf(h builder.Header, name string) []int {
	var positions []int
	for position, t := range h.SampleTypes {
		if t.Type == name {
			positions = append(positions, position)
		}
	}
	return positions
}

func (p *Plan) combine(h builder.Header, columns []Column) {
	all := &p.Header
	if all.TimeNanos == 0 || h.TimeNanos != 0 && h.TimeNanos < all.TimeNanos {
		all.TimeNanos = h.TimeNanos
	}
	all.DurationNanos += h.DurationNanos
	if unit, ok := units.Finest(all.PeriodType.Unit, h.PeriodType.Unit); ok && all.PeriodType.Type == h.PeriodType.Type {
		all.Period = max(all.Period*units.Ratio(all.PeriodType.Unit, unit), h.Period*units.Ratio(h.PeriodType.Unit, unit))
		all.PeriodType.Unit = unit
	}
	for _, comment := range h.Comments {
		if !slices.Contains(all.Comments, comment) {
			all.Comments = append(all.Comments, comment)
		}
	}
	all.DocURL = cmp.Or(all.DocURL, h.DocURL)

	// In pprof, a file whose types were rearranged defaults to the first, unless its own default is kept.
	rearranged := len(columns) != len(h.SampleTypes) || !slices.IsSortedFunc(columns, func(a, b Column) int { return a.Position - b.Position })
	if rearranged && len(positionsOf(*all, h.DefaultType)) == 0 {
		h.DefaultType = all.SampleTypes[0].Type
	}
	all.DefaultType = cmp.Or(all.DefaultType, h.DefaultType)
}

// nothingInCommon names the first file, and one that shares the least with it.
func nothingInCommon(headers []builder.Header, names []string) error {
	shared := func(h builder.Header) int {
		return len(slices.DeleteFunc(slices.Clone(h.SampleTypes), func(t builder.ValueType) bool { return !slices.Contains(headers[0].SampleTypes, t) }))
	}
	odd := len(headers) - 1
	for i, h := range headers {
		if shared(h) < shared(headers[odd]) {
			odd = i
		}
	}
	describe := func(i int) string {
		var types []string
		for _, t := range headers[i].SampleTypes {
			types = append(types, t.Type+"/"+t.Unit)
		}
		return names[i] + " has " + strings.Join(types, ", ")
	}
	return fmt.Errorf("the files have no sample type in common: %s; %s", describe(0), describe(odd))
}

// HeaderOf returns what an index says about itself.
func HeaderOf(x *index.Index) builder.Header {
	valueType := func(t index.ValueType) builder.ValueType {
		return builder.ValueType{Type: x.String(t.Type), Unit: x.String(t.Unit)}
	}
	h := builder.Header{
		DefaultType: x.String(x.DefaultSampleType), PeriodType: valueType(x.PeriodType), Period: x.Period,
		TimeNanos: x.TimeNanos, DurationNanos: x.DurationNanos,
		DropFrames: x.String(x.DropFrames), KeepFrames: x.String(x.KeepFrames), DocURL: x.String(x.DocURL),
	}
	for _, t := range x.SampleTypes {
		h.SampleTypes = append(h.SampleTypes, valueType(t))
	}
	for _, comment := range x.Comments {
		h.Comments = append(h.Comments, x.String(comment))
	}
	return h
}

// setHeader is the reverse of HeaderOf, for an index that is still being made.
func setHeader(x *index.Index, h builder.Header) {
	x.Extra = slices.Clip(x.Extra)
	text := func(s string) index.StringID {
		if s == "" {
			return 0
		}
		x.Extra = append(x.Extra, s)
		return index.StringID(len(x.Strings) + len(x.Extra) - 1)
	}
	valueType := func(t builder.ValueType) index.ValueType {
		return index.ValueType{Type: text(t.Type), Unit: text(t.Unit)}
	}
	x.Meta = index.Meta{
		DefaultSampleType: text(h.DefaultType), PeriodType: valueType(h.PeriodType), Period: h.Period,
		TimeNanos: h.TimeNanos, DurationNanos: h.DurationNanos,
		DropFrames: text(h.DropFrames), KeepFrames: text(h.KeepFrames), DocURL: text(h.DocURL), Totals: x.Totals,
	}
	for _, t := range h.SampleTypes {
		x.SampleTypes = append(x.SampleTypes, valueType(t))
	}
	for _, comment := range h.Comments {
		x.Comments = append(x.Comments, text(comment))
	}
}
