package document

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"proflens/internal/address"
	"proflens/internal/units"
	"proflens/model"
)

// progress follows the jobs of a load.
type progress struct {
	mu       sync.Mutex
	jobs     []model.Progress
	finished int
	started  time.Time
}

func (p *progress) expect(jobs []job) {
	if len(jobs) == 0 {
		return
	}
	sizes := make([]model.Progress, len(jobs))
	for i, j := range jobs {
		if info, err := os.Stat(j.run.file); err == nil && info.Mode().IsRegular() {
			sizes[i].Size = info.Size()
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.jobs, p.finished, p.started = sizes, 0, time.Now()
}

// of returns the function that a job reports to.
func (p *progress) of(job int) func(model.Progress) {
	return func(at model.Progress) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.jobs[job] = at
	}
}

func (p *progress) finish(job int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.jobs[job].Done = max(p.jobs[job].Done, p.jobs[job].Size)
	p.finished++
}

// Progress says what the load of a plan is doing, and how many bytes it has read. Any goroutine may call it.
func (l *Loader) Progress(plan Plan) (activity string, at model.Progress) {
	p := &l.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, job := range p.jobs {
		at.Done += job.Done
		at.Size += job.Size
	}
	if len(p.jobs) > 2 {
		return fmt.Sprintf("Read %s of %s files…", units.Count(int64(p.finished)), units.Count(int64(len(p.jobs)))), at
	}
	recording := plan.recording()
	if passed := time.Since(p.started); passed < recording {
		left := (recording - passed + time.Second - 1) / time.Second
		return fmt.Sprintf("%s %d s left", plan.Activity(), left), model.Progress{Done: int64(passed), Size: int64(recording)}
	} else if len(p.jobs) > p.finished && IsOverdue(passed, recording) && slices.ContainsFunc(plan.All(), Input.asks) {
		return fmt.Sprintf("%s still waiting after %v", plan.Activity(), passed.Truncate(time.Second)), at
	}
	return plan.Activity(), at
}

// IsOverdue reports whether a server is taking longer than usual to answer, given how long it was asked to record.
func IsOverdue(waited, recording time.Duration) bool { return waited >= recording+5*time.Second }

// recording returns the longest that a server will record for the plan.
func (p Plan) recording() (longest time.Duration) {
	for _, in := range p.All() {
		if a, err := address.Parse(in.address()); err == nil && in.Kind == Capture && in.asks() {
			longest = max(longest, a.Recording())
		}
	}
	return longest
}

// asks reports whether loading an input asks a server.
func (in Input) asks() bool { return in.Remote() && in.taken == nil && !in.isRead() }

// Activity says what loading the plan will do. It leaves out an address's secrets.
func (p Plan) Activity() string {
	waiting := slices.DeleteFunc(p.All(), Input.isRead)
	if len(waiting) == 0 {
		return "Working…"
	}
	if i := slices.IndexFunc(waiting, Input.asks); i >= 0 {
		return waiting[i].asking()
	}
	switch first := waiting[0]; {
	case first.Kind == builtIn:
		return "Opening the sample…"
	case len(waiting) > 1:
		return fmt.Sprintf("Opening %d files…", len(waiting))
	case first.taken != nil:
		return "Opening the capture…"
	case first.Kind == Stream:
		return "Reading standard input…"
	default:
		return "Opening " + filepath.Base(first.Path) + "…"
	}
}

func (in Input) asking() string {
	a, err := address.Parse(in.address())
	switch {
	case err != nil:
		return "Connecting…"
	case in.Kind == Store:
		return "Asking " + a.URL.Host + "…"
	case a.Recording() > 0:
		return fmt.Sprintf("Capturing %v from %s…", a.Recording(), a.URL.Host)
	}
	return "Capturing from " + a.URL.Host + "…"
}
