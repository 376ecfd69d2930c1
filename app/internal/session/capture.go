package session

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/prefs"
	"proflens/internal/atomicfile"
)

// listed is one entry in a window's list of captures: a single one, of which it keeps only the bytes, or else a watch.
type listed struct {
	single document.Input
	watch  *watch
}

func (l listed) captures() []*document.Taken {
	if l.watch != nil {
		return l.watch.Captures()
	}
	return []*document.Taken{l.single.Taken()}
}

// label stays the same while a watch grows, since a change would close an open menu.
func (l listed) label() string {
	if w := l.watch; w != nil {
		return fmt.Sprintf("%s from %s, watched from %s", w.kind, w.host, w.started.Format(time.TimeOnly))
	}
	t := l.single.Taken()
	return fmt.Sprintf("%s from %s at %s", t.Kind, t.Host, t.Time.Format(time.TimeOnly))
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// listCaptures adds the new captures of what is open to the list, where they stay whatever is opened next.
func (s *session) listCaptures() {
	for _, in := range s.plan().All() {
		known := slices.ContainsFunc(s.captures, func(l listed) bool { return l.single.Taken() == in.Taken() })
		if in.Taken() != nil && !in.Taken().Watched && !known {
			s.captures = append(s.captures, listed{single: in.Fresh()})
		}
		if in.Remote() && s.server.Path == "" {
			s.server = in.Again()
		}
	}
	s.showLive()
}

func (s *session) dropCaptures() {
	s.stopWatching()
	s.captures = nil
	clear(s.saved)
}

// showLive brings the strip about captures up to date.
func (s *session) showLive() {
	if len(s.captures) == 0 {
		s.workspace.ShowLive("")
		return
	}
	first, text := s.serverItem(), counted(len(s.captures), "capture")
	if w := s.watching(); w != nil {
		first, text = item("Stop", true, s.stopWatching), w.describe()
	} else if unsaved := len(s.unsaved()); unsaved > 0 {
		text += fmt.Sprintf(", %d not saved", unsaved)
	}
	s.workspace.ShowLive(text, first, item("Save…", len(s.unsaved()) > 0, s.saveCaptures), submenu("Captures", s.captureItems()...))
}

func (s *session) captureItems() []*fyne.MenuItem {
	var open, compare []*fyne.MenuItem
	for _, l := range slices.Backward(s.captures) {
		label := l.label()
		if s.isSaved(l) {
			label += " (saved)"
		}
		shown := s.shows(l)
		open = append(open, ticked(shown, item(label, len(l.captures()) > 0, func() { s.openListed(l) })))
		if l.watch == nil && !shown {
			compare = append(compare, item(label, s.doc != nil, func() { s.compareWithCapture(l.single) }))
		}
	}
	if len(compare) > 0 {
		open = append(open, fyne.NewMenuItemSeparator(), submenu("Compare with", compare...))
	}
	return open
}

func (s *session) shows(l listed) bool {
	if l.watch != nil {
		return s.isWatchOpen(l.watch)
	}
	return slices.ContainsFunc(s.plan().All(), func(in document.Input) bool { return in.Taken() == l.single.Taken() })
}

func (s *session) openListed(l listed) {
	if l.watch != nil {
		s.openWatch(l.watch)
	} else {
		s.open(document.Plan{New: []document.Input{l.single}})
	}
}

// compareWithCapture compares the new side with a capture. Of two captures, the older is the base.
func (s *session) compareWithCapture(capture document.Input) {
	if s.doc == nil {
		return
	}
	plan := document.Plan{Base: s.doc.New, New: []document.Input{capture}}
	if shown := plan.Base[0].Taken(); shown != nil && shown.Time.After(capture.Taken().Time) {
		plan.Base, plan.New = plan.New, plan.Base
	}
	s.change(plan)
}

// lastRemote returns the latest input that came over the network.
func (s *session) lastRemote() (document.Input, bool) {
	for _, in := range slices.Backward(s.plan().All()) {
		if in.Remote() {
			return in, true
		}
	}
	return document.Input{}, false
}

// captureAgain compares the new side with a fresh capture.
func (s *session) captureAgain() {
	if last, ok := s.lastRemote(); ok {
		s.change(document.Plan{Base: s.doc.New, New: []document.Input{last.Again()}})
	}
}

func (s *session) isSaved(l listed) bool {
	return !slices.ContainsFunc(l.captures(), func(t *document.Taken) bool { return s.saved[t] == "" })
}

func (s *session) unsaved() []listed { return slices.DeleteFunc(slices.Clone(s.captures), s.isSaved) }

// beforeLosing offers to save the captures that are in no file, and then goes on unless the user cancels.
func (s *session) beforeLosing(proceed func()) {
	unsaved := s.unsaved()
	if len(unsaved) == 0 {
		proceed()
		return
	}
	text := "“" + unsaved[0].label() + "” is in no file, and will be lost."
	if len(unsaved) > 1 {
		text = counted(len(unsaved), "capture") + " are in no file, and will be lost."
	}
	s.question("Save the captures?", text, reply{"Discard", proceed}, reply{"Save…", func() { s.saveUnsaved(proceed) }})
}

func (s *session) saveCaptures() { s.saveUnsaved(func() {}) }

// saveUnsaved asks for a file if there is one capture, and otherwise for the folder to save them in.
func (s *session) saveUnsaved(then func()) {
	switch unsaved := s.unsaved(); {
	case len(unsaved) == 0:
		then()
	case len(unsaved) == 1 && unsaved[0].watch == nil:
		t := unsaved[0].single.Taken()
		s.save("Save the capture", stemOf(t)+t.Extension(), func(_ context.Context, w io.Writer) error { return t.Write(w) }, func(path string) {
			s.noteSaved([]saving{{entry: unsaved[0], path: path, files: map[*document.Taken]string{t: path}}})
			then()
		})
	default:
		s.chooseFolder("Save the captures in", func(dir string) { s.saveInto(dir, then) })
	}
}

// stemOf starts the name of a capture's file. Such names sort by time.
func stemOf(t *document.Taken) string {
	return fileName(t.Host + "-" + t.Kind + t.Time.Format("-2006-01-02-150405"))
}

// A saving is one entry of the list on its way to a file, or for a watch to a folder.
type saving struct {
	entry    listed
	captures []*document.Taken
	path     string
	files    map[*document.Taken]string
}

func (s *session) saveInto(dir string, then func()) {
	var all []saving
	for _, l := range s.unsaved() {
		all = append(all, saving{entry: l, captures: l.captures(), files: map[*document.Taken]string{}})
	}
	s.writeTo(dir, func(ctx context.Context) error {
		for i := range all {
			if err := all[i].write(ctx, dir); err != nil {
				return err
			}
		}
		return nil
	}, func() {
		s.noteSaved(all)
		then()
	})
}

// write replaces nothing that is in the folder.
func (v *saving) write(ctx context.Context, dir string) error {
	if v.entry.watch != nil {
		dir = freeName(dir, stemOf(v.captures[0]), "")
		if err := os.Mkdir(dir, 0o777); err != nil {
			return err
		}
	}
	for _, t := range v.captures {
		if err := ctx.Err(); err != nil {
			return err
		}
		v.path = freeName(dir, stemOf(t), t.Extension())
		if err := atomicfile.Write(v.path, nil, t.Write); err != nil {
			return err
		}
		v.files[t] = v.path
	}
	if v.entry.watch != nil {
		v.path = dir
	}
	return nil
}

func freeName(dir, stem, extension string) string {
	path := filepath.Join(dir, stem+extension)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(dir, fmt.Sprintf("%s_%d%s", stem, n, extension))
	}
}

// noteSaved records where captures have gone, and lists them under Recent.
func (s *session) noteSaved(all []saving) {
	for _, v := range all {
		for t, file := range v.files {
			s.saved[t] = file
		}
		if v.entry.watch != nil {
			v.entry.watch.folder = v.path
		}
	}
	// The list is a convenience, and not worth a message where settings cannot be saved.
	_ = s.program.remember(func(p *prefs.Settings) {
		for _, v := range all {
			rememberPath(p, v.path)
		}
	})
	s.rememberOpened()
	s.showLive()
}
