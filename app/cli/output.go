package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/model"
)

// textRows is how many rows text and Markdown show unless told otherwise.
const textRows = 30

// forPeople reports whether the output is to be read rather than parsed.
func (in *invocation) forPeople() bool { return in.Format != command.JSON && in.Format != command.CSV }

// maxRows returns how many rows to show of a table, or 0 for all.
func (in *invocation) maxRows() int {
	if in.forPeople() {
		return in.Request.Table.Rows.Or(textRows)
	}
	return in.Request.Table.Rows.Or(0)
}

// each maps rows to a slice that is never nil, and so never null in JSON.
func each[T, U any](rows []T, convert func(T) U) []U {
	converted := make([]U, len(rows))
	for i, row := range rows {
		converted[i] = convert(row)
	}
	return converted
}

// writeJSON writes an object with at least one field, and gives it the field "warnings" if there are any.
func writeJSON[T any](in *invocation, document T) error {
	text, err := encodeJSON(document)
	if warnings := in.warnings(); err == nil && len(warnings) > 0 {
		var list []byte
		list, err = encodeJSON(warnings)
		text = fmt.Appendf(bytes.TrimSuffix(text, []byte("}")), `,"warnings":%s}`, list)
	}
	if err != nil {
		return err
	}
	return in.printJSON(text)
}

func encodeJSON[T any](value T) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(b.Bytes()), err
}

// printJSON prints a line of JSON. It writes in JSON's own way the characters that the
// encoder lets through and in.out would escape, so that a parser gets them back.
func (in *invocation) printJSON(text []byte) error {
	written := 0
	for i := 0; i < len(text); i++ {
		if text[i] < 0x7f {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if plain.Text(string(r)) != string(r) {
			in.printf(`%s\u%04x`, text[written:i], r)
			written = i + size
		}
		i += size - 1
	}
	_, err := in.out.Write(append(text[written:], '\n'))
	return err
}

// writeCSV writes tables that have the same columns as one.
func (in *invocation) writeCSV(first tabular.Table, more ...tabular.Table) error {
	for _, t := range more {
		first.Rows = append(first.Rows, t.Rows...)
	}
	return first.WriteCSV(in.out)
}

func (in *invocation) printer() describe.Printer {
	return describe.Printer{Out: in.out, Markdown: in.Format == command.Markdown, AllRows: "--nodecount 0 shows all"}
}

// baseOf returns a base figure for JSON, where only a comparison has one.
func baseOf(h model.Header, base int64) *int64 {
	if h.Compared {
		return &base
	}
	return nil
}

// begin warns of a report's notes, prints its totals for people, and returns the scale that its figures are shown in.
func (in *invocation) begin(ctx context.Context, h model.Header) (describe.Scale, error) {
	in.warnOfNotes(h)
	if !in.forPeople() {
		return describe.Unscaled, nil
	}
	scaling, err := in.doc.Scaling(ctx, in.Request.Query)
	if err != nil {
		return describe.Scale{}, err
	}
	scale := in.scale(h, scaling)
	in.printTotals(h, scale)
	return scale, nil
}

func (in *invocation) printTotals(h model.Header, scale describe.Scale) {
	in.printer().Paragraph(describe.Totals(h)+".", describe.NegativeValues(h), idleSentence(h), scale.Sentence())
}

func idleSentence(h model.Header) string {
	switch apart := describe.IdleApart(h); {
	case apart == "":
		return ""
	case h.Compared:
		return "Waiting for work is left out; --idle counts it too."
	default:
		return "Waiting for work is left out (" + apart + "); --idle counts it too."
	}
}

// scale applies --scaling.
func (in *invocation) scale(h model.Header, scaling model.Scaling) describe.Scale {
	sides := describe.Sides{Header: h, Scaling: scaling}
	sides.Base, sides.New = in.doc.Infos()
	scale, err := sides.Scale(in.Request.Scaling)
	if err != nil {
		in.warnf("--scaling %s is left out: %v", in.Request.Scaling, err)
	}
	return scale
}
