package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"proflens/app/internal/document"
	"proflens/app/internal/editor"
	"proflens/internal/background"
	"proflens/model"
)

// panelActions does what the panels ask of the program.
type panelActions struct{ *session }

func (a panelActions) Compare()          { files(a).chooseCompare() }
func (a panelActions) PickSourceFolder() { options(a).chooseSourceFolder() }

func (a panelActions) CompareTimes(next, base model.TimeRange) {
	a.loads.change(a.plan().CompareTimes(next, base))
}

func (a panelActions) OpenPoints(span model.Span) {
	a.pickFromSeries(func(s *document.Series) [][]document.Input {
		a.captures.NotePicked(s, span)
		return [][]document.Input{s.Side(span)}
	})
}

func (a panelActions) ComparePoints(base, next model.Span) {
	a.pickFromSeries(func(s *document.Series) [][]document.Input { return [][]document.Input{s.Side(base), s.Side(next)} })
}

func (a panelActions) OpenValue(label, value string) {
	a.pickFromSeries(func(s *document.Series) [][]document.Input { return [][]document.Input{s.WithValue(label, value)} })
}

func (a panelActions) CompareValues(label, base, next string) {
	a.pickFromSeries(func(s *document.Series) [][]document.Input {
		return [][]document.Input{s.WithValue(label, base), s.WithValue(label, next)}
	})
}

// pickFromSeries opens one side of the series, or compares two. A menu that calls it can outlast the series.
func (a panelActions) pickFromSeries(pick func(*document.Series) [][]document.Input) {
	series := a.loaded().Series
	if series == nil {
		return
	}
	switch sides := pick(series); {
	case slices.ContainsFunc(sides, func(side []document.Input) bool { return len(side) == 0 }):
		a.window.Fail(errors.New("there is no profile for that time: its capture failed"))
	case len(sides) == 1:
		a.loads.change(a.plan().Showing(nil, sides[0]))
	default:
		a.loads.change(a.plan().Showing(sides[0], sides[1]))
	}
}

// Edit opens a file at a line. Without an editor it asks for one, and tries again.
func (a panelActions) Edit(path string, line int) {
	editorCommand := a.program.Prefs.Get().Editor
	background.Do(a.window.Loop.NewSlot(), func(context.Context) error { return editor.Open(editorCommand, path, line) }, func(err error) {
		switch {
		case errors.Is(err, editor.ErrNone):
			options(a).askEditor(func() { a.Edit(path, line) })
		case err != nil:
			a.window.Fail(fmt.Errorf("cannot open %s: %w. File → Editor… sets another editor", filepath.Base(path), err))
		default:
			a.window.Status(fmt.Sprintf("Opened %s:%d in the editor", path, line))
		}
	})
}
