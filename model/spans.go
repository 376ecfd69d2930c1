package model

// A SpanPick picks some of a recording's spans. The zero SpanPick picks none, and so narrows nothing.
type SpanPick struct {
	Name string `json:"name,omitempty"`
	// Lasting is a range of durations.
	Lasting TimeRange `json:"lasting,omitzero"`
	// Number is a Span.Number.
	Number int `json:"number,omitempty"`
}
