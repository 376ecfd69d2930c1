package details

import (
	"cmp"
	"context"
	"path"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/details/listing"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// A sourcePane finds a function's file and lists it, or lists the bare lines and says where it looked.
type sourcePane struct {
	host         *panel.Host
	slot         *background.Slot
	content, bar *fyne.Container
	title        *control.Label
	choose, pick *control.Button
	code         *code

	details model.Details
	files   []listing.File
	// file is the recorded name of the one that is listed.
	file string
}

func newSourcePane(host *panel.Host) *sourcePane {
	s := &sourcePane{host: host, slot: host.NewSlot(), title: control.NewElasticLabel(look.Plain), code: newCode(host)}
	s.choose = control.NewMenuButton(host, "Files", "This name has lines in several files", s.fileMenu)
	s.pick = control.NewButton(host, "Pick folder…", "Choose a folder that holds the source. It is remembered.", host.PickSourceFolder)
	s.pick.Kind = control.Outlined
	s.bar = control.Toolbar(s.title, s.title, s.choose, s.pick)
	s.content = control.Column(s.code, control.Rule(), s.bar, s.code)
	return s
}

// show lists a function's lines, and reports whether it has any.
func (s *sourcePane) show(d model.Details) bool {
	s.slot.Cancel()
	if !listing.HasLines(d.Lines) {
		s.details, s.files, s.file = model.Details{}, nil, ""
		s.code.show(model.Header{}, nil, nil)
		return false
	}
	files := listing.Files(d.Lines)
	chosen := slices.IndexFunc(files, func(f listing.File) bool { return f.Name == s.file && d.Function == s.details.Function })
	s.details, s.files = d, files
	s.list(files[max(0, chosen)])
	return true
}

func (s *sourcePane) fileMenu() *fyne.Menu {
	menu := fyne.NewMenu("")
	for _, file := range s.files {
		menu.Items = append(menu.Items, panel.Choice(cmp.Or(file.Name, "(no file)"), file.Name == s.file, func() { s.list(file) }))
	}
	return menu
}

func (s *sourcePane) list(file listing.File) {
	type listed struct {
		source model.Source
		rows   []listing.Row
		doubt  string
	}
	s.file = file.Name
	s.code.show(s.details.Header, nil, nil)
	find, function := s.host.Backend().FindSource, s.details.Function
	background.Run(s.slot, func(context.Context) (listed, error) {
		source := find(file.Name)
		rows := file.Rows(source.Lines)
		return listed{source, rows, doubtAbout(source, function, file, rows)}, nil
	}, func(l listed, err error) {
		if err != nil {
			l.source.Problem, l.doubt = err.Error(), doubtAbout(l.source, function, file, nil)
		}
		doubt := l.doubt
		s.title.Text, s.title.Tone = l.source.Path, look.Muted
		if doubt != "" {
			s.title.Text, s.title.Tone = doubt, look.Warning
		}
		s.choose.Hidden, s.pick.Hidden = len(s.files) == 1, doubt == "" || file.Name == ""
		s.bar.Refresh()
		s.code.show(s.details.Header, l.rows, notes(l.source, file))
	})
}

// doubtAbout says in a few words why the listing may not be the function's source; empty when it should be.
func doubtAbout(source model.Source, function string, file listing.File, rows []listing.Row) string {
	name := path.Base(file.Name)
	switch {
	case file.Name == "":
		return "No file recorded"
	case source.Path == "":
		return "Source not found: " + name
	case slices.ContainsFunc(rows, listing.Row.Misplaced) || file.Strays(function, source.Lines):
		return "Another version? " + name
	case source.ByNameOnly:
		return "By name only: " + name
	}
	return ""
}

// notes are the lines below a listing.
func notes(source model.Source, file listing.File) []string {
	lines := []string{"Recorded as " + file.Name}
	switch {
	case file.Name == "":
		return nil
	case source.Path != "":
		return append(lines, "Read from "+source.Path)
	case source.Problem != "":
		lines = append(lines, source.Problem)
	}
	for _, place := range source.Tried {
		lines = append(lines, "Looked in "+place)
	}
	return lines
}
