package session

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/session/ui"
	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/model"
	"proflens/views"
)

// versions holds what the user has said in one window about the source that ran.
type versions struct {
	// revisions belong to recordings, so they follow a swap of the sides, and never pass to another profile.
	revisions map[runKey]string
	// modules are those whose download the user has asked for.
	modules []string
}

// A runKey tells one recording from another, and from a later one in the same file.
type runKey struct {
	name, path string
	time       int64
}

// recordings returns the first run of each side. The base is zero without a comparison.
func recordings(doc *document.Document) (base, next runKey) {
	first := func(runs []model.Info) runKey {
		if len(runs) == 0 {
			return runKey{}
		}
		return runKey{runs[0].Name, runs[0].Path, runs[0].Time.UnixNano()}
	}
	baseRuns, newRuns := doc.Infos()
	return first(baseRuns), first(newRuns)
}

func (v *versions) of(doc *document.Document) model.Versions {
	base, next := recordings(doc)
	return model.Versions{Rev: v.revisions[next], BaseRev: v.revisions[base], Modules: slices.Clone(v.modules)}
}

func (s *session) setRevisions(named model.Versions) {
	if s.versions.revisions == nil {
		s.versions.revisions = map[runKey]string{}
	}
	base, next := recordings(s.doc)
	if base != (runKey{}) {
		s.versions.revisions[base] = strings.TrimSpace(named.BaseRev)
	}
	s.versions.revisions[next] = strings.TrimSpace(named.Rev)
	s.placesChanged()
}

func (a panelActions) DownloadModule(module string) {
	a.versions.modules = append(a.versions.modules, module)
	a.window.Status("Downloading " + module + "…")
	a.placesChanged()
}

func (a panelActions) PickRevisions() {
	doc, slot := a.doc, a.window.Loop.NewSlot()
	named := a.versions.of(doc)
	field := func(label string, text *string) views.Field {
		suggest := func(show func(*fyne.Menu)) {
			background.Run(slot, doc.Commits, func(commits []model.Commit, err error) { show(commitMenu(commits, err, text)) })
		}
		return views.Field{Label: label, Example: "Found from the profile", Hint: "A commit, tag or branch. The arrow lists the latest commits.", Text: text, Offer: &views.Offer{Suggest: suggest}}
	}
	fields := []views.Field{field("Revision", &named.Rev)}
	if len(doc.Plan.Base) > 0 {
		fields = []views.Field{field("Base", &named.BaseRev), field("New", &named.Rev)}
	}
	a.window.Ask("The revision that ran", "Use", func() {
		if a.doc != nil {
			a.setRevisions(named)
		}
	}, fields...)
}

func commitMenu(commits []model.Commit, err error, text *string) *fyne.Menu {
	menu := fyne.NewMenu("", ui.Item("Find it from the profile", true, func() { *text = "" }))
	for _, c := range commits {
		label := c.ID + "  " + c.Time.Format(time.DateOnly+" 15:04") + "  " + describe.Clip(c.Subject, 44)
		menu.Items = append(menu.Items, ui.Item(label, true, func() { *text = c.ID }))
	}
	if err != nil {
		menu.Items = append(menu.Items, ui.Item(err.Error(), false, nil))
	}
	return menu
}
