package timeline

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/plot"
)

// tellLane shows a lane's total, and how that splits by status.
func (b *board) tellLane(lane model.Lane, where fyne.Position) {
	h := b.lanes.Header()
	share := func(part, whole int64) string {
		return units.Format(part, h.Type.Unit) + " (" + units.Percent(units.Share(part, whole)) + ")"
	}
	lines := []string{share(lane.Total, h.Total) + " in the whole recording"}
	for i, total := range lane.ByStatus {
		if total != 0 {
			lines = append(lines, string(model.Statuses[i])+": "+share(total, lane.Total))
		}
	}
	if r := b.rowOfPicture(lane.ID); r != nil && r.threads >= 1.05 {
		lines = append(lines, fmt.Sprintf("The lane's full height is %.1f threads", r.threads))
	}
	b.host.Tip.Show(where, lane.Name, lines...)
}

// tell shows a sample's status, whoever ended it, and its stack from the leaf.
func (b *board) tell(m model.Moment, where fyne.Position) {
	if !m.Found {
		b.host.Tip.Hide()
		return
	}
	title := b.list[m.Lane].Name + " at " + plot.Moment(m.Time, b.axis().To-b.axis().From)
	if m.Duration > 0 {
		title += " for " + plot.Length(m.Duration)
	}
	if m.Status == "" {
		b.host.Tip.Show(where, title+" · "+describe.Quantity(m.Value, b.lanes.Header().Type), stackLines(m.Stack)...)
		return
	}
	lines := []string{describe.StatusMeaning(m.Status)}
	switch {
	case m.Waker.Found && m.Waker.Lane != model.NoLane:
		lines = append(lines, describe.Waker(m.Waker)+" · J goes there")
	case m.Waker.Found:
		lines = append(lines, describe.Waker(m.Waker))
	}
	b.host.Tip.Show(where, title+" · "+string(m.Status), slices.Concat(lines, []string{" "}, stackLines(m.Stack))...)
}

func stackLines(stack []model.Frame) (lines []string) {
	const mostFrames, longestName = 16, 90
	for i, frame := range slices.Backward(stack) {
		if len(lines) == mostFrames && i > 0 {
			return append(lines, "and "+units.Count(int64(i+1))+" more callers")
		}
		name := []rune(frame.Name)
		if len(name) > longestName {
			name = slices.Concat(name[:longestName/3], []rune("…"), name[len(name)-longestName*2/3:])
		}
		lines = append(lines, string(name))
	}
	return lines
}
