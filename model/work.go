package model

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Work is how many units of work, such as requests, one run of each side of a
// comparison did. Only their ratio counts. The zero Work means that it is not known.
type Work struct {
	Base float64 `json:"base"`
	New  float64 `json:"new"`
}

// Stated reports whether the work is known.
func (w Work) Stated() bool { return w.Base > 0 && w.New > 0 }

// String writes the work as Set reads it. Work that is not stated is empty text.
func (w Work) String() string {
	switch {
	case !w.Stated():
		return ""
	case w.Base == w.New:
		return "same"
	}
	return strconv.FormatFloat(w.Base, 'f', -1, 64) + ":" + strconv.FormatFloat(w.New, 'f', -1, 64)
}

// Set reads "same", or BASE:NEW such as 1000:1200.
func (w *Work) Set(text string) error {
	if text == "same" {
		*w = Work{Base: 1, New: 1}
		return nil
	}
	first, second, _ := strings.Cut(text, ":")
	base, baseErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	next, nextErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	work := Work{Base: base, New: next}
	if ratio := next / base; baseErr != nil || nextErr != nil || !work.Stated() || !(ratio > 0) || math.IsInf(ratio, 0) {
		return errors.New(`it must be "same", or two positive numbers such as 1000:1200`)
	}
	*w = work
	return nil
}
