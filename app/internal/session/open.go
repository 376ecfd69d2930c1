package session

import (
	"errors"
	"path/filepath"
	"slices"

	"proflens/app/internal/document"
	"proflens/app/internal/prefs"
	"proflens/app/internal/sample"
	"proflens/engine"
	"proflens/model"
	"proflens/views"
)

// drop takes files from the file manager: binaries give symbols, and profiles are opened or compared.
func (s *session) drop(paths []string) {
	if s.loading.Busy() {
		s.waiting = append(s.waiting, paths) // they are meant for the profile that is on its way
		return
	}
	var profiles []string
	for _, path := range paths {
		if engine.IsBinary(path) {
			prefs.Remember(&s.binaries, path)
		} else {
			profiles = append(profiles, path)
		}
	}
	switch {
	case len(profiles) > 0:
		s.change(s.plan().Dropped(profiles))
	case len(paths) == 0:
	case s.doc == nil:
		s.workspace.Fail(errors.New(filepath.Base(paths[0]) + " is a program or a library, not a profile. It will give its symbols to the profile that you open next."))
	default:
		s.useNewBinaries()
	}
}

func (s *session) openPath(path string) { s.open(document.Plan{}.Dropped([]string{path})) }

func (s *session) openSample() { s.open(sample.Plan()) }

func (s *session) chooseOpen() { s.chooseFiles("Open a profile", s.openChosen) }

func (s *session) openChosen(paths []string) {
	s.openPath(paths[0])
	s.program.OpenEach(paths[1:])
}

func (s *session) chooseMerge() {
	s.chooseFiles("Merge profiles", func(paths []string) { s.merge(paths...) })
}

func (s *session) merge(paths ...string) {
	s.open(document.Plan{New: document.Inputs(paths...), Sum: true})
}

func (s *session) chooseMergeFolder() {
	s.chooseFolder("Merge the profiles in a folder", func(dir string) { s.merge(dir) })
}

func (s *session) chooseSeries() { s.chooseFolder("Open a folder as a series", s.openPath) }

func (s *session) toggleSourceTag() {
	plan := s.plan()
	plan.SourceTag = !plan.SourceTag
	s.change(plan)
}

func (s *session) chooseCompare() {
	s.chooseFiles("Compare with", func(paths []string) { s.change(s.plan().Dropped(paths).Strictly()) })
}

// chooseRuns adds files to one side of the comparison.
func (s *session) chooseRuns(side func(*document.Plan) *[]document.Input) func() {
	return func() {
		s.chooseFiles("Add runs", func(paths []string) {
			if plan := s.plan(); len(plan.Base) > 0 {
				*side(&plan) = slices.Concat(*side(&plan), document.Inputs(paths...))
				s.change(plan)
			}
		})
	}
}

func (s *session) swap() {
	plan := s.plan()
	if plan.ComparesTimes() {
		s.compareTimes(plan.BaseTime, plan.NewTime)
		return
	}
	plan.Base, plan.New = plan.New, plan.Base
	s.change(plan)
}

func (s *session) closeComparison() {
	plan := s.plan()
	if plan.ComparesTimes() {
		s.compareTimes(model.TimeRange{}, model.TimeRange{})
		return
	}
	plan.Base, plan.New = nil, plan.Base
	s.change(plan)
}

// reload reads the files again, or takes a new capture if that is all there is.
func (s *session) reload() {
	plan := s.plan().Reread()
	if plan.Series == nil && !slices.ContainsFunc(plan.All(), func(in document.Input) bool { return in.Kind != document.Capture }) {
		plan.New = []document.Input{plan.New[0].Again()}
	}
	s.change(plan)
}

func (s *session) askViewName() {
	view := prefs.View{Panel: s.workspace.PanelID(), Query: s.workspace.Query()}
	s.workspace.Ask("Save this view", "Save", func() {
		if view.Name != "" {
			s.remember(func(p *prefs.Settings) { p.Views = append(withoutView(p.Views, view.Name), view) })
		}
	}, views.Field{Label: "Name", Hint: "The panel, sample type, granularity and filters, for use on any profile", Text: &view.Name})
}

func withoutView(all []prefs.View, name string) []prefs.View {
	return slices.DeleteFunc(slices.Clone(all), func(v prefs.View) bool { return v.Name == name })
}
