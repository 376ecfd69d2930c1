package live

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"proflens/app/internal/document"
	"proflens/internal/units"
)

// A List has the captures and watches that one window has taken or opened. The archive keeps them at least until Close.
type List struct {
	archive *Archive
	entries []*Entry
}

// An Entry is one line of a List: a single capture, a watch, or either of them from an earlier window.
type Entry struct {
	// Input opens the entry, unless Watch is set.
	Input document.Input
	Watch *Watch

	// stored is set for one from an earlier window.
	stored Stored
	hold   *hold
	// savedAs is the file or folder of the user's last copy, and copies has the file of each capture in that.
	savedAs string
	copies  map[*document.Taken]string
}

// NewList returns an empty list.
func NewList(archive *Archive) *List { return &List{archive: archive} }

// Entries returns the list, the oldest first.
func (l *List) Entries() []*Entry { return l.entries }

// AddWatch lists a watch.
func (l *List) AddWatch(w *Watch) { l.entries = append(l.entries, &Entry{Watch: w}) }

// Note lists the captures of a plan that has been loaded, and what it has read from the archive. It reports whether any is new.
func (l *List) Note(plan document.Plan) (grown bool) {
	for _, in := range inputsOf(plan) {
		e := &Entry{Input: in.Fresh()}
		switch {
		case in.Taken() != nil && in.Taken().Watched, slices.ContainsFunc(l.entries, func(e *Entry) bool { return e.has(in) }):
			continue
		case in.Taken() == nil:
			stored, found := l.archive.Find(in.Path)
			if !found {
				continue
			}
			e = stored.Entry()
		}
		if path := e.location(); path != "" {
			e.hold = l.archive.holdForList(path)
		}
		l.entries, grown = append(l.entries, e), true
	}
	return grown
}

func inputsOf(plan document.Plan) []document.Input { return slices.Concat(plan.Series, plan.All()) }

// Entry returns the entry that opens a stored capture or watch.
func (s Stored) Entry() *Entry { return &Entry{Input: document.Input{Path: s.Path}, stored: s} }

// Others returns an entry for each of the archive's that the list lacks.
func (l *List) Others(stored []Stored) []*Entry {
	var others []*Entry
	for _, s := range stored {
		if !slices.ContainsFunc(l.entries, func(e *Entry) bool { return e.location() == s.Path }) {
			others = append(others, s.Entry())
		}
	}
	return others
}

// Close empties the list. Its captures stay in the archive until that needs the room.
func (l *List) Close() {
	for _, e := range l.entries {
		e.hold.release()
		if e.Watch != nil {
			e.Watch.folder.release()
		}
	}
	l.entries = nil
}

// Unsaved returns the entries of which the user has no copy, or one that lacks the latest captures.
func (l *List) Unsaved() []*Entry {
	return slices.DeleteFunc(slices.Clone(l.entries), func(e *Entry) bool { return e.IsEmpty() || e.IsSaved() })
}

// InMemoryOnly returns the captures that could not be kept and have not been saved. Close would lose them.
func (l *List) InMemoryOnly() (all []*document.Taken) {
	for _, e := range l.entries {
		for _, t := range e.captures() {
			if t.File == "" && e.copies[t] == "" {
				all = append(all, t)
			}
		}
	}
	return all
}

// Status counts the entries that have something, and says whether all of that is on disk.
func (l *List) Status() string {
	var singles, watches int
	for _, e := range l.entries {
		switch {
		case !e.IsWatch():
			singles++
		case !e.IsEmpty():
			watches++
		}
	}
	var counts []string
	if singles > 0 {
		counts = append(counts, units.Counted(int64(singles), "capture"))
	}
	if watches == 1 {
		counts = append(counts, "1 watch")
	} else if watches > 1 {
		counts = append(counts, fmt.Sprintf("%d watches", watches))
	}
	switch text := strings.Join(counts, " and "); {
	case text == "":
		return "Nothing has been captured"
	case len(l.InMemoryOnly()) > 0:
		return text
	default:
		return text + ", kept on disk"
	}
}

// FileOf returns a file that has a capture, if there is one. The user's copy goes first, since it lasts.
func (l *List) FileOf(t *document.Taken) string {
	for _, e := range l.entries {
		if file := e.copies[t]; file != "" && (e.IsSaved() || t.File == "") {
			return file
		}
	}
	if _, err := os.Lstat(t.File); err != nil { // a watch may have dropped it
		return ""
	}
	return t.File
}

// FolderOf returns a folder that has every capture of a watch's series, if there is one.
func (l *List) FolderOf(series *document.Series) string {
	for _, e := range l.entries {
		switch {
		case e.Watch == nil || !e.Watch.Has(series):
		case e.IsSaved():
			return e.savedAs
		case !slices.ContainsFunc(e.captures(), func(t *document.Taken) bool { return t.File == "" }):
			return e.location()
		}
	}
	return ""
}

// location is the entry's path in the archive, if it has one.
func (e *Entry) location() string {
	switch {
	case e.Watch != nil:
		return e.Watch.folder.location()
	case e.Input.Taken() != nil:
		return e.Input.Taken().File
	}
	return e.stored.Path
}

// captures returns what this window took for the entry.
func (e *Entry) captures() []*document.Taken {
	switch {
	case e.Watch != nil:
		return e.Watch.history.captures()
	case e.Input.Taken() != nil:
		return []*document.Taken{e.Input.Taken()}
	}
	return nil
}

// has reports whether an input is the entry's single capture, or one of its files in the archive.
func (e *Entry) has(in document.Input) bool {
	if in.Taken() != nil {
		return in.Taken() == e.Input.Taken()
	}
	path := e.location()
	return path != "" && (in.Path == path || filepath.Dir(in.Path) == path)
}

// IsIn reports whether the entry is part of what has been loaded.
func (e *Entry) IsIn(loaded document.Loaded) bool {
	return e.Watch != nil && e.Watch.Has(loaded.Series) || slices.ContainsFunc(inputsOf(loaded.Plan), e.has)
}

// IsWatch reports whether the entry is a series, of this window or an earlier one.
func (e *Entry) IsWatch() bool { return e.Watch != nil || e.stored.Path != "" && e.stored.IsWatch() }

// IsEmpty is true for a watch that has captured nothing.
func (e *Entry) IsEmpty() bool { return e.Watch != nil && len(e.Watch.history.points) == 0 }

// IsSaved reports whether the user has a copy of all of the entry.
func (e *Entry) IsSaved() bool {
	if e.savedAs == "" || e.Watch == nil {
		return e.savedAs != ""
	}
	points := e.Watch.history.points
	return e.copies[points[len(points)-1].input.Taken()] != ""
}

// Time is when the capture or the watch began.
func (e *Entry) Time() time.Time {
	switch {
	case e.Watch != nil:
		return e.Watch.started
	case e.Input.Taken() != nil:
		return e.Input.Taken().Time
	}
	return e.stored.Time
}

// Label names the entry for a menu.
func (e *Entry) Label() string {
	when := e.Time().Format(time.TimeOnly)
	switch {
	case e.Watch != nil:
		return label(e.Watch.Origin, when, true)
	case e.Input.Taken() != nil:
		return label(e.Input.Taken().Origin, when, false)
	}
	return e.stored.Label()
}
