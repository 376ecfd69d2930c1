package model

import (
	"cmp"
	"errors"
	"strings"
	"time"
)

// A TimeRange is a stretch of a recording, counted from its first sample. From
// is included and To is not. A zero To is the end, so the zero range is everything.
type TimeRange struct {
	From time.Duration `json:"from,omitempty"`
	To   time.Duration `json:"to,omitempty"`
}

// String writes the range exactly, as Set reads it. The zero range is empty text.
func (r TimeRange) String() string {
	if r == (TimeRange{}) {
		return ""
	}
	bound := func(d time.Duration) string {
		if d == 0 {
			return ""
		}
		return strings.Replace(d.String(), "µ", "u", 1) // easy to type, in any terminal
	}
	return bound(r.From) + ":" + bound(r.To)
}

// Holds reports whether a number of nanoseconds lies in the range.
func (r TimeRange) Holds(nanos int64) bool {
	return nanos >= int64(r.From) && (r.To == 0 || nanos < int64(r.To))
}

// Words describes the range for a reader, in round figures: "1.5s to 2s".
func (r TimeRange) Words() string {
	if r.To == 0 {
		return RoundTime(r.From, r.From).String() + " to the end"
	}
	return RoundTime(r.From, r.To-r.From).String() + " to " + RoundTime(r.To, r.To-r.From).String()
}

// RoundTime rounds a time for a reader, who needs three digits of it, and three of the length of what starts or ends then.
// So 2.017068352s is 2.017s at the start of 500ms, and 2.02s at the start of a minute.
func RoundTime(t, length time.Duration) time.Duration {
	step := time.Nanosecond
	for step <= min(t, length)/1000 {
		step *= 10
	}
	return t.Round(step)
}

// Set reads FROM:TO, such as 1.5s:2s. Either may be left out.
func (r *TimeRange) Set(text string) error {
	first, last, found := strings.Cut(text, ":")
	from, fromErr := time.ParseDuration(cmp.Or(strings.TrimSpace(first), "0"))
	to, toErr := time.ParseDuration(cmp.Or(strings.TrimSpace(last), "0"))
	switch {
	case !found || fromErr != nil || toErr != nil:
		return errors.New("it needs FROM:TO with units, such as 1.5s:2s or :300ms")
	case from < 0:
		return errors.New("times count from the first sample, and cannot be negative")
	case strings.TrimSpace(last) != "" && to <= from:
		return errors.New("TO must come after FROM")
	}
	*r = TimeRange{From: from, To: to}
	return nil
}
