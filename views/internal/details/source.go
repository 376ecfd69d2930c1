package details

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/details/listing"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// A sourcePane finds a function's files and lists one, or lists the bare lines and says where it looked.
type sourcePane struct {
	host               *panel.Host
	slot               *background.Slot
	content, bar       *fyne.Container
	title              *control.Label
	choose, pick, edit *control.Button
	// download and revise are offered where the version that ran is missing or in doubt.
	download, revise *control.Button
	code             *code
	// margin is how many lines are shown around one with a cost.
	margin int

	details  model.Details
	listings []model.Listing
	listed   model.Listing
}

// newSourcePane returns a pane whose bar ends in the given buttons.
func newSourcePane(host *panel.Host, margin int, buttons ...fyne.CanvasObject) *sourcePane {
	s := &sourcePane{host: host, slot: host.NewSlot(), title: control.NewElasticLabel(look.Plain), code: newCode(host), margin: margin}
	s.choose = control.NewMenuButton(host, "Files", "This name has lines in several files", s.fileMenu)
	s.pick = control.NewIconButton(host, theme.FolderOpenIcon(), "Pick a folder that holds the source. It is remembered.", host.App.PickSourceFolder)
	s.download = control.NewIconButton(host, theme.DownloadIcon(), "Have your go command download the version that ran", func() { host.App.DownloadModule(s.missingModule()) })
	s.revise = control.NewIconButton(host, theme.HistoryIcon(), "Name the git revision that ran", host.App.PickRevisions)
	s.pick.Hidden, s.choose.Hidden, s.download.Hidden, s.revise.Hidden = true, true, true, true
	s.edit = control.NewIconButton(host, theme.DocumentCreateIcon(), "Open this line in the editor (E)", s.editLine)
	s.code.onEdit = s.editLine
	s.bar = control.Toolbar(s.title, append([]fyne.CanvasObject{s.title, s.choose, s.download, s.revise, s.pick, s.edit}, buttons...)...)
	s.content = control.Column(s.code, s.bar, s.code)
	return s
}

// A page is a listing made ready to show.
type page struct {
	all   []model.Listing
	shown model.Listing
	rows  []listing.Row
	doubt string
}

// show lists a function's lines. It stays with the file that was chosen, if the function is the same.
func (s *sourcePane) show(d model.Details, q model.Query) {
	file := ""
	if d.Function == s.details.Function {
		file = s.listed.File
	}
	s.details = d
	reporter := s.host.Reporter()
	s.load(file, func(ctx context.Context) ([]model.Listing, error) { return reporter.Listings(ctx, q, d) })
}

// pause has a loader start again if the listing that it led to is cut short.
func (s *sourcePane) pause(loader *panel.Loader) {
	loader.Pause()
	if s.slot.Busy() {
		s.slot.Cancel()
		loader.Forget()
	}
}

func (s *sourcePane) clear() {
	s.slot.Cancel()
	s.details = model.Details{}
	s.fill(page{})
}

func (s *sourcePane) fileMenu() *fyne.Menu {
	menu, all := fyne.NewMenu(""), s.listings
	for _, l := range all {
		menu.Items = append(menu.Items, panel.Choice(cmp.Or(l.File, "(no file)"), l.File == s.listed.File, func() {
			s.load(l.File, func(context.Context) ([]model.Listing, error) { return all, nil })
		}))
	}
	return menu
}

// load shows one of the listings, or else the first.
func (s *sourcePane) load(file string, find func(context.Context) ([]model.Listing, error)) {
	s.fill(page{})
	margin := s.margin
	background.Run(s.slot, func(ctx context.Context) (page, error) {
		all, err := find(ctx)
		if len(all) == 0 {
			return page{}, err
		}
		l := all[max(0, slices.IndexFunc(all, func(l model.Listing) bool { return l.File == file }))]
		if l.Edit != nil {
			return page{all, l, listing.EditRows(l, margin), doubtAbout(l)}, nil
		}
		rows := listing.File{Name: l.File, Lines: l.Lines}.Rows(l.Source.Lines, margin)
		return page{all, l, append(rows, baseRows(l)...), doubtAbout(l)}, nil
	}, func(p page, err error) {
		if err != nil {
			p.doubt = err.Error()
		}
		s.fill(p)
		s.host.ActionsChanged()
	})
}

func (s *sourcePane) fill(p page) {
	l := p.shown
	s.listings, s.listed = p.all, l
	s.title.Text, s.title.Tone = cmp.Or(l.Source.Path, l.File), look.Muted
	switch {
	case p.doubt != "":
		s.title.Text, s.title.Tone = p.doubt, look.Warning
	case l.Edit != nil:
		s.title.Text = path.Base(l.File) + ": " + describe.EditTitle(l)
	case l.Changed != "":
		s.title.Text, s.title.Tone = "Changed file: the base is at the end", look.Warning
	case l.Source.Version != "":
		s.title.Text = path.Base(l.File) + ", from " + l.Source.Version
	}
	unsure := cmp.Or(l.Source.Doubt, l.Base.Doubt) != ""
	if unsure && p.doubt == "" {
		s.title.Text = "Version not confirmed · " + s.title.Text
	}
	s.download.Hidden = s.missingModule() == ""
	s.revise.Hidden = !s.download.Hidden || !unsure && l.Source.Wanted+l.Source.Version+l.Changed == ""
	s.choose.Hidden, s.pick.Hidden = len(p.all) < 2, p.doubt == "" || l.File == ""
	s.edit.Hidden = l.Source.Path == ""
	s.bar.Refresh()
	header := s.details.Header
	if l.Changed != "" && l.Edit == nil {
		header = describe.NewSide(header)
	}
	s.code.show(header, p.rows, notes(l))
}

func (s *sourcePane) missingModule() string {
	return cmp.Or(s.listed.Source.Module, s.listed.Base.Module)
}

// baseRows are the base costs of a file that has changed, which have no place on its lines.
func baseRows(l model.Listing) []listing.Row {
	if len(l.BaseLines) == 0 {
		return nil
	}
	rows := []listing.Row{{Gap: true}, {Heading: describe.BaseLinesTitle}}
	_, lines := describe.BaseSide(model.Header{}, l.BaseLines)
	for _, line := range lines {
		rows = append(rows, listing.Row{Line: line.Line, Cost: line.Cost, OfBase: true})
	}
	return rows
}

// editLine opens the editor at the line with the cursor.
func (s *sourcePane) editLine() {
	if s.listed.Source.Path == "" {
		s.host.EditFunction(s.details.Function) // which says why there is no file
		return
	}
	s.host.App.Edit(s.listed.Source.Path, s.listed.Source.LineToday(s.code.line()))
}

// doubtAbout says in a few words why the listing may not be the function's source; empty when it should be.
func doubtAbout(l model.Listing) string {
	name := path.Base(l.File)
	switch {
	case l.File == "":
		return "No file recorded"
	case strings.Contains(l.Source.Wanted, " "): // a description, which the note below the listing has room for
		return "Another version ran"
	case l.Source.Wanted != "":
		return "Needs " + l.Source.Wanted
	case l.Source.Lines == nil:
		return "Source not found: " + name
	case l.Source.ByNameOnly:
		return "By name only: " + name
	case l.Source.Problem != "":
		return "Without its source map: " + name
	}
	return ""
}

// notes are the lines below a listing.
func notes(l model.Listing) (lines []string) {
	note := func(lead, text string) {
		if text != "" {
			lines = append(lines, lead+text)
		}
	}
	lines = describe.VersionNotes(l)
	if l.Changed != "" && l.Edit == nil {
		note("", describe.ChangedFile(l))
	}
	note("File ", l.File)
	if l.Source.Version == "" {
		note("Read from ", l.Source.Path)
	}
	note("Through the source map of ", l.Generated)
	note("", l.Source.Problem)
	for _, place := range l.Source.Tried {
		note("Looked in ", place)
	}
	return lines
}
