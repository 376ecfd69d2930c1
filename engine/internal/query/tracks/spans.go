package tracks

import (
	"cmp"
	"slices"
	"sort"

	"proflens/engine/internal/store/events"
	"proflens/model"
)

// Windows returns when which tracks worked for a span: its parts, or else its own track and all that this started meanwhile.
func (x *Index) Windows(span uint32) (windows []Window) {
	s := x.Marks.Spans[span]
	end := s.Start + s.Duration
	for _, position := range x.partsOf().of(span) {
		if p := x.Marks.Parts[position]; p.From < end && p.To > s.Start {
			windows = append(windows, Window{p.Track, max(p.From, s.Start), min(p.To, end)})
		}
	}
	if len(windows) > 0 {
		return windows
	}
	windows = []Window{{s.Track, s.Start, end}}
	// The bound on the length only matters in a damaged file, where tracks start one another.
	for i := 0; i < len(windows) && len(windows) <= len(x.Marks.Wakeups); i++ {
		w, wakeups := windows[i], x.Marks.Wakeups
		started := x.startedBy().of(uint32(w.Track))
		for _, position := range started[sort.Search(len(started), func(i int) bool { return wakeups[started[i]].Time >= w.From }):] {
			if wakeups[position].Time >= end {
				break
			}
			windows = append(windows, Window{wakeups[position].Woken, wakeups[position].Time, end})
		}
	}
	return windows
}

// Pick returns the positions of the spans that ended and match a pick.
func (x *Index) Pick(pick model.SpanPick) (picked []uint32) {
	named := map[events.Text]bool{}
	for position, s := range x.Marks.Spans {
		if s.Track == events.NoTrack || !Matches(pick, uint32(position), s.Duration) {
			continue
		}
		if _, known := named[s.Name]; !known {
			named[s.Name] = pick.Name == "" || pick.Name == x.Name(s.Name)
		}
		if named[s.Name] {
			picked = append(picked, uint32(position))
		}
	}
	return picked
}

// Matches reports whether a span matches a pick, apart from its name.
func Matches(pick model.SpanPick, position uint32, duration int64) bool {
	return (pick.Number == 0 || pick.Number == int(position)+1) && pick.Lasting.Holds(duration)
}

// Name returns the name of a span as it is shown.
func (x *Index) Name(name events.Text) string { return cmp.Or(x.Marks.Text(name), "(unnamed)") }

// Narrow returns a table of what was done for some spans, on the same clock. It is nil if that is nothing.
func (x *Index) Narrow(spans []uint32) *events.Table {
	var windows []Window
	for _, span := range spans {
		windows = append(windows, x.Windows(span)...)
	}
	return x.Parts(func(add func(event int, from, to int64)) {
		for _, w := range joined(windows) {
			for event := range x.Backward(w) {
				add(event, w.From, w.To)
			}
		}
	})
}

// joined makes one of the windows that overlap, as those of nested spans do, so that no time counts twice.
func joined(windows []Window) (apart []Window) {
	slices.SortFunc(windows, func(a, b Window) int { return cmp.Or(cmp.Compare(a.Track, b.Track), cmp.Compare(a.From, b.From)) })
	for _, w := range windows {
		if last := len(apart) - 1; last >= 0 && apart[last].Track == w.Track && apart[last].To >= w.From {
			apart[last].To = max(apart[last].To, w.To)
		} else {
			apart = append(apart, w)
		}
	}
	return apart
}
