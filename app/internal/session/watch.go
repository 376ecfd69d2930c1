package session

import (
	"context"
	"fmt"
	"maps"
	"time"

	"proflens/app/internal/document"
	"proflens/internal/background"
	"proflens/internal/units"
)

// A watch captures one address at an interval. A window runs one at a time.
type watch struct {
	document.Watch
	kind, host string
	every      time.Duration
	started    time.Time
	// folder is where it was last saved.
	folder string

	// followed is set until the user picks a point other than the latest.
	followed bool
	running  bool
	slot     *background.Slot
	timer    *time.Timer
}

func (w *watch) describe() string {
	text := fmt.Sprintf("Watching %s on %s every %v · %s", w.kind, w.host, w.every, counted(w.Series.Len()-w.Gaps, "capture"))
	if w.Gaps > 0 {
		text += ", " + counted(w.Gaps, "gap")
	}
	if w.Dropped > 0 {
		text += fmt.Sprintf(", %d older dropped", w.Dropped)
	}
	text += fmt.Sprintf(" · %s of %s", units.Format(w.Memory, "bytes"), units.Format(document.WatchMemory, "bytes"))
	if w.Failure != nil {
		text += " · the last one failed: " + w.Failure.Error()
	}
	return text
}

// watching returns the watch that runs, if any.
func (s *session) watching() *watch {
	for _, l := range s.captures {
		if l.watch != nil && l.watch.running {
			return l.watch
		}
	}
	return nil
}

func (s *session) startWatching(service document.Input, every time.Duration) {
	s.stopWatching()
	w := &watch{Watch: document.NewWatch(service), every: every, started: time.Now(), running: true, slot: s.loop.NewSlot()}
	w.kind, w.host = document.KindOf(service)
	s.captures = append(s.captures, listed{watch: w})
	s.showLive()
	s.workspace.RefreshMenus()
	s.capturePoint(w)
}

func (s *session) stopWatching() {
	w := s.watching()
	if w == nil {
		return
	}
	w.running = false
	w.slot.Cancel()
	if w.timer != nil {
		w.timer.Stop()
	}
	s.showLive()
	s.workspace.RefreshMenus()
}

// capturePoint takes the next capture, and sets the time for the one after it.
func (s *session) capturePoint(w *watch) {
	if !w.running {
		return
	}
	if w.timer != nil {
		w.timer.Stop()
	}
	start, before, loader := time.Now(), w.Watch, s.program.newLoader(s.binaryPaths())
	background.Run(w.slot, func(ctx context.Context) (document.Watch, error) { return loader.Next(ctx, before) }, func(next document.Watch, err error) {
		if err != nil {
			s.stopWatching()
			s.workspace.Fail(fmt.Errorf("the watch has stopped: %w", err))
			return
		}
		w.Watch = next
		w.timer = time.AfterFunc(w.every-time.Since(start), func() { s.loop.Post(func() { s.capturePoint(w) }) })
		if next.Dropped > before.Dropped {
			s.forgetDropped()
		}
		s.follow(w, before.Series)
		s.showLive()
	})
}

// forgetDropped lets go of the saved captures that no list has any more.
func (s *session) forgetDropped() {
	kept := map[*document.Taken]bool{}
	for _, l := range s.captures {
		for _, t := range l.captures() {
			kept[t] = true
		}
	}
	for _, in := range s.plan().All() {
		kept[in.Taken()] = true
	}
	maps.DeleteFunc(s.saved, func(t *document.Taken, _ string) bool { return !kept[t] })
}

// follow shows that a watch has grown. The Trend panel moves on to the new point,
// unless the user has picked another; a table or a graph that is being read stays as it is.
func (s *session) follow(w *watch, before *document.Series) {
	switch {
	case before.Latest() == document.Span{} && w.Failure == nil:
		s.openWatch(w)
	case !s.isWatchOpen(w):
	case w.Failure == nil && w.followed && s.workspace.PanelID() == "trend" && !s.loading.Busy() && !s.doc.Compared():
		s.moveOn(w)
	default:
		s.setSeries(w.Series)
	}
}

// isWatchOpen reports whether the window shows a watch's series, as it is now or was a capture ago.
func (s *session) isWatchOpen(w *watch) bool {
	return s.doc != nil && s.doc.Series != nil && s.doc.Series.IsOf(w.Watch)
}

func (s *session) latestOf(w *watch) document.Plan {
	return document.Plan{Series: w.Series, New: w.Series.Side(w.Series.Latest())}
}

func (s *session) openWatch(w *watch) {
	w.followed = true
	s.openThen(s.latestOf(w), func(s *session) { s.workspace.TurnTo("trend") })
}

// moveOn opens the latest point without a progress strip, which would make the window jump at each capture.
func (s *session) moveOn(w *watch) {
	shown, plan, loader := s.doc, s.latestOf(w), s.program.newLoader(s.binaryPaths())
	loader.Symbolize = true
	background.Run(s.loop.NewSlot(), func(ctx context.Context) (*document.Document, error) { return loader.Load(ctx, plan) }, func(doc *document.Document, err error) {
		switch {
		case err == nil && s.doc == shown && !s.loading.Busy():
			s.finishing.Cancel()
			s.setDocument(doc)
			s.workspace.Replace(s.backend())
		case s.isWatchOpen(w):
			s.setSeries(w.Series)
		}
	})
}
