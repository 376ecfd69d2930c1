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

// files has the actions that choose which profiles are open.
type files struct{ *session }

// drop takes files from the file manager: binaries give symbols, and profiles are opened or compared.
func (f files) drop(paths []string) {
	if f.loads.busy() {
		f.loads.waiting = append(f.loads.waiting, paths) // they are meant for the profile that is on its way
		return
	}
	var profiles []string
	for _, path := range paths {
		if engine.IsBinary(path) {
			prefs.Remember(&f.binaries, path)
		} else {
			profiles = append(profiles, path)
		}
	}
	switch {
	case len(profiles) > 0:
		f.loads.change(f.plan().Dropped(profiles))
	case len(paths) == 0:
	case f.doc == nil:
		f.window.Fail(errors.New(filepath.Base(paths[0]) + " is a program or a library, not a profile. It will give its symbols to the profile that you open next."))
	default:
		f.loads.useNewBinaries()
	}
}

func (f files) openPath(path string) { f.loads.open(document.Plan{}.Dropped([]string{path})) }

func (f files) openSample() { f.loads.open(sample.Plan()) }

// sampleInvitation offers the sample's second run while the first is open alone.
func (f files) sampleInvitation() (views.Notice, bool) {
	both, ok := sample.Comparison(f.plan())
	return views.Notice{Text: sample.Invitation, Friendly: true, Action: "Compare the two runs", Do: func() { f.loads.change(both) }}, ok
}

func (f files) chooseOpen() { f.window.ChooseFiles("Open a profile", f.openChosen) }

func (f files) openChosen(paths []string) {
	f.openPath(paths[0])
	f.program.OpenEach(paths[1:])
}

func (f files) chooseMerge() {
	f.window.ChooseFiles("Merge profiles", func(paths []string) { f.merge(paths...) })
}

func (f files) merge(paths ...string) {
	f.loads.open(document.Plan{New: document.Inputs(paths...), Sum: true})
}

func (f files) chooseMergeFolder() {
	f.window.ChooseFolder("Merge the profiles in a folder", func(dir string) { f.merge(dir) })
}

func (f files) chooseSeries() { f.window.ChooseFolder("Open a folder as a series", f.openPath) }

func (f files) toggleSourceTag() {
	plan := f.plan()
	plan.SourceTag = !plan.SourceTag
	f.loads.change(plan)
}

func (f files) chooseCompare() {
	f.window.ChooseFiles("Compare with", func(paths []string) { f.loads.change(f.plan().Dropped(paths).Strictly()) })
}

// chooseRuns adds files to one side of the comparison.
func (f files) chooseRuns(side func(*document.Plan) *[]document.Input) func() {
	return func() {
		f.window.ChooseFiles("Add runs", func(paths []string) {
			if plan := f.plan(); len(plan.Base) > 0 {
				*side(&plan) = slices.Concat(*side(&plan), document.Inputs(paths...))
				f.loads.change(plan)
			}
		})
	}
}

func (f files) swap() {
	plan := f.plan()
	if plan.ComparesTimes() {
		panelActions(f).CompareTimes(plan.BaseTime, plan.NewTime)
		return
	}
	plan.Base, plan.New = plan.New, plan.Base
	f.loads.change(plan)
}

func (f files) closeComparison() {
	plan := f.plan()
	if plan.ComparesTimes() {
		panelActions(f).CompareTimes(model.TimeRange{}, model.TimeRange{})
		return
	}
	plan.Base, plan.New = nil, plan.Base
	f.loads.change(plan)
}

// reload reads the files again, or takes a new capture if that is all there is.
func (f files) reload() {
	plan := f.doc.Reread()
	if f.doc.Series == nil && !slices.ContainsFunc(plan.All(), func(in document.Input) bool { return in.Kind != document.Capture }) {
		plan.New = []document.Input{plan.New[0].Again()}
	}
	f.loads.change(plan)
}
