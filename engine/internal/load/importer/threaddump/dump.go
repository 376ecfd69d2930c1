package threaddump

import (
	"time"

	"proflens/engine/internal/load/builder"
)

// A dump is the threads of one moment. It is held until its end, since later lines say who holds a lock, and who is deadlocked.
type dump struct {
	time    time.Time
	threads []thread
	ids     map[string]bool
	// holders has the name of the thread that holds each lock, by the lock's address.
	holders    map[string]string
	deadlocked map[string]bool
	// titled is set for a dump of HotSpot, which also marks the end of its threads; ended is set from there on.
	titled, ended bool
}

type thread struct {
	name, id, state string
	stack           builder.Stack
	awaited         lock
}

// A lock is a monitor, or a synchronizer of java.util.concurrent.
type lock struct {
	address, class string
	// notified is set where the thread waits for a notification, and so for no holder.
	notified bool
}

func newDump(at time.Time, titled bool) *dump {
	return &dump{time: at, titled: titled, ids: map[string]bool{}, holders: map[string]string{}, deadlocked: map[string]bool{}}
}

func (d *dump) labels(t thread) []builder.Label {
	labels := []builder.Label{{Key: "thread", Text: t.name}, {Key: "tid", Text: t.id}, {Key: "state", Text: t.state}, {Key: "class", Text: t.awaited.class}}
	if t.awaited.address != "" && !t.awaited.notified {
		labels = append(labels, builder.Label{Key: "blocked by", Text: d.holders[t.awaited.address]})
		if d.deadlocked[t.name] {
			labels = append(labels, builder.Label{Key: "deadlock", Text: "yes"})
		}
	}
	return builder.WithText(labels)
}
