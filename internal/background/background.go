// Package background runs work off the UI thread and hands results back to it.
// Apart from Loop.Post, everything here is called on the UI thread.
package background

import (
	"context"
	"fmt"
	"time"
)

// A Loop carries results to the UI thread of one window.
type Loop struct {
	post    func(func())
	queue   chan func() // only in a manual loop
	ctx     context.Context
	cancel  context.CancelFunc
	running int
	// prompt collects the jobs that start during Promptly, and is otherwise nil.
	prompt *[]job
}

// A job is work that has been started. Once it has finished, deliver hands its result over, unless that has been done or is not wanted.
type job struct {
	finished chan struct{}
	deliver  func()
}

// NewLoop returns a loop that reaches the UI thread through post, such as a Relay to fyne.Do.
func NewLoop(post func(func())) *Loop {
	ctx, cancel := context.WithCancel(context.Background())
	return &Loop{post: post, ctx: ctx, cancel: cancel}
}

// NewManualLoop returns a loop for tests, which delivers only inside Step and Wait.
// Fyne's test driver has no UI thread: its Do would run a result beside the test.
func NewManualLoop() *Loop {
	queue := make(chan func(), 1024)
	l := NewLoop(func(f func()) { queue <- f })
	l.queue = queue
	return l
}

// Step waits for the next delivery of a manual loop, and reports false if none is to come.
func (l *Loop) Step() bool {
	if l.running == 0 && len(l.queue) == 0 {
		return false
	}
	(<-l.queue)()
	return true
}

// Wait delivers the results of a manual loop until no job is left, including those that results start.
func (l *Loop) Wait() {
	for l.Step() {
		continue
	}
}

// Post runs f on the UI thread, unless the loop is closed by then. Any goroutine may call it.
func (l *Loop) Post(f func()) {
	l.post(func() {
		if l.ctx.Err() == nil {
			f()
		}
	})
}

// Promptly calls start, and waits a moment for the jobs that it starts and for those that their results start. What is
// ready by then is in the next frame, which would otherwise be drawn empty first. A manual loop does not wait.
func (l *Loop) Promptly(patience time.Duration, start func()) {
	var jobs []job
	l.prompt = &jobs
	defer func() { l.prompt = nil }()
	start()
	timeout := time.After(patience)
	for i := 0; i < len(jobs) && l.queue == nil; i++ {
		select {
		case <-jobs[i].finished:
			jobs[i].deliver()
		case <-timeout:
			return
		}
	}
}

// Close cancels every job and drops every result.
func (l *Loop) Close() { l.cancel() }

// A Slot holds one job at a time: a newer job cancels the older and drops its result.
type Slot struct {
	// OnBusy, if set, is told when the slot fills and empties.
	OnBusy func(busy bool)

	loop   *Loop
	cancel context.CancelFunc
}

// NewSlot returns an empty slot.
func (l *Loop) NewSlot() *Slot { return &Slot{loop: l} }

// Busy reports whether a result is awaited.
func (s *Slot) Busy() bool { return s.cancel != nil }

// Cancel ends the job, if there is one. Its result is never delivered.
func (s *Slot) Cancel() {
	if s.cancel == nil {
		return
	}
	s.cancel()
	s.cancel = nil
	if s.OnBusy != nil {
		s.OnBusy(false)
	}
}

// Run does work in the background, and then calls done on the UI thread.
// A panic in either reaches done as an error.
func Run[T any](s *Slot, work func(context.Context) (T, error), done func(T, error)) {
	if s.cancel != nil {
		s.cancel()
	} else if s.OnBusy != nil {
		s.OnBusy(true)
	}
	ctx, cancel := context.WithCancel(s.loop.ctx)
	s.cancel = cancel
	s.loop.running++
	var result T
	var err error
	j := job{finished: make(chan struct{}), deliver: func() {
		if ctx.Err() != nil {
			return
		}
		s.Cancel()
		if fault := Guard(func() { done(result, err) }); fault != nil {
			var none T
			done(none, fault)
		}
	}}
	if jobs := s.loop.prompt; jobs != nil {
		*jobs = append(*jobs, j)
	}
	go func() {
		if fault := Guard(func() { result, err = work(ctx) }); fault != nil {
			err = fault
		}
		close(j.finished)
		s.loop.post(func() {
			s.loop.running--
			j.deliver()
		})
	}()
}

// Do is Run for work that has no result.
func Do(s *Slot, work func(context.Context) error, done func(error)) {
	Run(s, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }, func(_ struct{}, err error) { done(err) })
}

// Guard runs f and returns its panic, if any, as an error.
func Guard(f func()) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal fault: %v", fault)
		}
	}()
	f()
	return nil
}
