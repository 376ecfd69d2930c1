package session

import (
	"context"
	"fmt"
	"time"

	"proflens/app/internal/document"
	"proflens/app/internal/live"
	"proflens/internal/background"
)

// A runningWatch is the one watch that a window runs at a time.
type runningWatch struct {
	*live.Watch
	// followed is set until the user picks a point other than the latest.
	followed bool
	slot     *background.Slot
	// timer starts the next capture. While one is under way, it updates the strip instead.
	timer *time.Timer
}

func (s *session) startWatching(service document.Input, every time.Duration) {
	s.stopWatching()
	s.watch = &runningWatch{Watch: live.NewWatch(s.program.Archive, service, every), slot: s.loop.NewSlot()}
	s.captures.AddWatch(s.watch.Watch)
	s.workspace.RefreshMenus()
	s.capturePoint()
}

func (s *session) stopWatching() {
	if s.watch == nil {
		return
	}
	s.watch.slot.Cancel()
	s.watch.timer.Stop()
	s.watch = nil
	s.showLive()
	s.workspace.RefreshMenus()
}

// watchAfter sets the watch's timer, in place of what it was set to do.
func (s *session) watchAfter(delay time.Duration, do func()) {
	w := s.watch
	if w.timer != nil {
		w.timer.Stop()
	}
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		s.loop.Post(func() {
			if s.watch == w && w.timer == timer { // it may have fired just before it was stopped
				do()
			}
		})
	})
	w.timer = timer
}

// showWaiting keeps the strip current while a capture is under way, so that one which hangs shows that.
func (s *session) showWaiting() {
	s.showLive()
	s.watchAfter(time.Second, s.showWaiting)
}

// capturePoint takes the next capture, and sets the time for the one after it.
func (s *session) capturePoint() {
	w, start, before := s.watch, s.program.now(), s.watch.Series
	work := w.Begin(s.program.newLoader(s.binaryPaths()), s.capturesInSight(), start)
	s.showWaiting()
	background.Run(w.slot, work, func(round live.Round, err error) {
		if err != nil {
			s.stopWatching()
			s.workspace.Fail(fmt.Errorf("the watch has stopped: %w", err))
			return
		}
		w.Finish(round)
		s.watchAfter(w.Every-s.program.now().Sub(start), s.capturePoint)
		s.follow(w, before)
		s.showLive()
		background.Run(s.loop.NewSlot(), func(context.Context) (struct{}, error) { return struct{}{}, round.DeleteDropped() }, func(_ struct{}, err error) {
			if err != nil {
				s.workspace.Status("A capture that the watch has dropped is still on disk: " + err.Error())
			}
		})
	})
}

// capturesInSight returns the first and the last capture of each open side.
func (s *session) capturesInSight() (all []*document.Taken) {
	for _, side := range [][]document.Input{s.plan().Base, s.plan().New} {
		if len(side) > 0 {
			all = append(all, side[0].Taken(), side[len(side)-1].Taken())
		}
	}
	return all
}

// follow shows that a watch has grown. The Trend panel moves on to the new point,
// unless the user has picked another; a table or a graph that is being read stays as it is.
func (s *session) follow(w *runningWatch, before *document.Series) {
	switch {
	case before.Latest() == document.Span{} && !w.Failing():
		s.openWatch(w.Watch)
	case !w.Has(s.plan().Series):
	case !w.Failing() && w.followed && s.workspace.PanelID() == "trend" && !s.loading.Busy() && !s.doc.Compared():
		s.moveOn(w.Watch)
	default:
		s.setSeries(w.Series)
	}
}

func latestOf(w *live.Watch) document.Plan {
	return document.Plan{Series: w.Series, New: w.Series.Side(w.Series.Latest())}
}

func (s *session) openWatch(w *live.Watch) {
	if s.watch != nil && s.watch.Watch == w {
		s.watch.followed = true
	}
	s.openThen(latestOf(w), func(s *session) { s.workspace.TurnTo("trend") })
}

// moveOn opens the latest point without a progress strip, which would make the window jump at each capture.
func (s *session) moveOn(w *live.Watch) {
	shown, plan, loader := s.doc, latestOf(w), s.program.newLoader(s.binaryPaths())
	loader.Symbolize = true
	background.Run(s.loop.NewSlot(), func(ctx context.Context) (*document.Document, error) { return loader.Load(ctx, plan) }, func(doc *document.Document, err error) {
		switch {
		case err == nil && s.doc == shown && !s.loading.Busy():
			s.finishing.Cancel()
			s.setDocument(doc)
			s.workspace.Replace(s.backend())
		case w.Has(s.plan().Series):
			s.setSeries(w.Series)
		}
	})
}
