package otlp

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/symbols"
)

// attributesAt returns attributes of the dictionary, and marks them as used.
func (m *message) attributesAt(positions []number, used map[number]bool) (list []attribute) {
	if err := limits.SampleLabels.Check(int64(len(positions))); err != nil {
		m.err = cmp.Or(m.err, err)
		return nil
	}
	for _, at := range positions {
		list, used[at] = append(list, entry(m, m.attributes, at, "attribute")), true
	}
	return list
}

// withLabels adds attributes to labels, in place of those with the same key.
func (m *message) withLabels(inherited []builder.Label, attributes []attribute) []builder.Label {
	labels := slices.Clone(inherited)
	for _, a := range attributes {
		l := builder.Label{Key: m.key(a)}
		if n := a.Value.IntValue; n != nil {
			l.Number, l.Unit = int64(*n), m.unit(a.UnitStrindex)
		} else {
			l.Text = m.format(a.Value)
		}
		if l.Key == "" || l.Text == "" && a.Value.IntValue == nil {
			continue
		}
		labels = append(slices.DeleteFunc(labels, func(old builder.Label) bool { return old.Key == l.Key }), l)
		if err := limits.SampleLabels.Check(int64(len(labels))); err != nil {
			m.err = cmp.Or(m.err, err)
			break
		}
	}
	return labels
}

func (m *message) withLink(labels []builder.Label, at number) []builder.Label {
	l := entry(m, m.links, at, "link")
	if at == 0 {
		if slices.ContainsFunc(l.TraceID, func(b byte) bool { return b != 0 }) {
			m.unused.Add("links to the first entry of their table, which also stands for no link", 1)
		}
		return labels
	}
	return append(labels, builder.Label{Key: "trace_id", Text: hex.EncodeToString(l.TraceID)}, builder.Label{Key: "span_id", Text: hex.EncodeToString(l.SpanID)})
}

func (m *message) leaveOut(attributes []attribute) {
	for _, a := range attributes {
		m.undescribed.Add(m.key(a), 1)
	}
}

func (m *message) key(a attribute) string { return cmp.Or(a.Key, m.text(a.KeyStrindex)) }

// format writes a value as text.
func (m *message) format(v value) string {
	var parts []string
	for _, element := range v.ArrayValue.Values {
		parts = append(parts, m.format(element))
	}
	for _, member := range v.KvlistValue.Values {
		parts = append(parts, m.key(member)+"="+m.format(member.Value))
	}
	if v.IntValue != nil {
		return strconv.FormatInt(int64(*v.IntValue), 10)
	}
	return cmp.Or(string(v.StringValue+v.BoolValue+v.DoubleValue), m.text(v.StringValueStrindex), hex.EncodeToString(v.BytesValue), strings.Join(parts, " "))
}

// ucum has pprof's words for the units that OpenTelemetry writes as symbols.
var ucum = map[string]string{"By": "bytes", "ns": "nanoseconds", "us": "microseconds", "ms": "milliseconds", "s": "seconds", "1": "count"}

func (m *message) unit(at number) string { return cmp.Or(ucum[m.text(at)], m.text(at)) }

// unverified keeps the symbolizer from this machine's file of that name: a fleet's profile was seldom recorded here.
func unverified(file string) string {
	if file == "" {
		return ""
	}
	return symbols.UnverifiedID(file)
}
