package capture

import (
	"context"
	"fmt"
	"time"

	"proflens/app/internal/document"
	"proflens/app/internal/live"
	"proflens/internal/background"
	"proflens/model"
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

// Watch captures a service again and again, in place of any running watch.
func (c *Captures) Watch(service document.Input, every time.Duration) {
	c.stopWatching()
	c.watch = &runningWatch{Watch: live.NewWatch(c.shared.Archive, service, every), slot: c.window.Loop.NewSlot()}
	c.AddWatch(c.watch.Watch)
	c.window.RefreshMenus()
	c.capturePoint()
}

func (c *Captures) stopWatching() {
	if c.watch == nil {
		return
	}
	c.watch.slot.Cancel()
	c.watch.timer.Stop()
	c.watch = nil
	c.showLive()
	c.window.RefreshMenus()
}

// watchAfter sets the watch's timer, in place of what it was set to do.
func (c *Captures) watchAfter(delay time.Duration, do func()) {
	w := c.watch
	if w.timer != nil {
		w.timer.Stop()
	}
	var timer *time.Timer
	timer = c.shared.AfterFunc(delay, func() {
		c.window.Loop.Post(func() {
			if c.watch == w && w.timer == timer { // it may have fired just before it was stopped
				do()
			}
		})
	})
	w.timer = timer
}

// showWaiting keeps the strip current while a capture is under way, so that one which hangs shows that.
func (c *Captures) showWaiting() {
	c.showLive()
	c.watchAfter(time.Second, c.showWaiting)
}

// capturePoint takes the next capture, and sets the time for the one after it.
func (c *Captures) capturePoint() {
	w, start, before := c.watch, c.shared.Now(), c.watch.Series
	work := w.Begin(c.host.NewLoader(), c.capturesInSight(), start)
	c.showWaiting()
	background.Run(w.slot, work, func(round live.Round, err error) {
		if err != nil {
			c.stopWatching()
			c.window.Fail(fmt.Errorf("the watch has stopped: %w", err))
			return
		}
		w.Finish(round)
		c.watchAfter(w.Every-c.shared.Now().Sub(start), c.capturePoint)
		c.follow(w, before)
		c.showLive()
		background.Do(c.window.Loop.NewSlot(), func(context.Context) error { return round.DeleteDropped() }, func(err error) {
			if err != nil {
				c.window.Status("A capture that the watch has dropped is still on disk: " + err.Error())
			}
		})
	})
}

// capturesInSight returns the first and the last capture of each open side.
func (c *Captures) capturesInSight() (all []*document.Taken) {
	for _, side := range [][]document.Input{c.plan().Base, c.plan().New} {
		if len(side) > 0 {
			all = append(all, side[0].Taken(), side[len(side)-1].Taken())
		}
	}
	return all
}

// follow shows that a watch has grown. The Trend panel moves on to the new point,
// unless the user has picked another; a table or a graph that is being read stays as it is.
func (c *Captures) follow(w *runningWatch, before *document.Series) {
	addPoint := func() {
		if w.Has(c.host.Loaded().Series) {
			c.host.SetSeries(w.Series)
		}
	}
	watchesTrend := w.Has(c.host.Loaded().Series) && w.followed && c.window.Request().Panel == model.TrendPanel
	switch {
	case w.Failing():
		addPoint()
	case before.Latest().Len() == 0:
		c.openWatch(w.Watch)
	case watchesTrend && !c.host.Loading() && !c.plan().Compared():
		c.host.MoveToLatest(w.Series, addPoint)
	default:
		addPoint()
	}
}

// NotePicked is told which points of a series the user has opened. A watch moves on only while its latest point is open.
func (c *Captures) NotePicked(series *document.Series, span model.Span) {
	if c.watch != nil && c.watch.Has(series) {
		c.watch.followed = span == series.Latest()
	}
}

func (c *Captures) openWatch(w *live.Watch) {
	if c.watch != nil && c.watch.Watch == w {
		c.watch.followed = true
	}
	c.host.OpenLatest(w.Series)
}
