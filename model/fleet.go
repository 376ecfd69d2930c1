package model

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A FleetQuery picks profiles in a store, which is a server that keeps those of many processes.
type FleetQuery struct {
	// Type is a kind of profile by the store's own id, such as process_cpu:cpu:nanoseconds:cpu:nanoseconds.
	Type string
	// Labels is what stands between the braces of a selector, such as job="shop",version=~"1.*".
	Labels   string
	From, To time.Time
}

// With returns q narrowed to one value of a label.
func (q FleetQuery) With(label, value string) FleetQuery {
	if q.Labels != "" {
		q.Labels += ","
	}
	// A name such as k8s.pod.name must be quoted.
	if strings.ContainsFunc(label, func(c rune) bool {
		return c > unicode.MaxASCII || c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
	}) {
		label = strconv.Quote(label)
	}
	q.Labels += label + "=" + strconv.Quote(value)
	return q
}

// Selector returns the type and the labels as a store's own query language has them.
func (q FleetQuery) Selector() string { return q.Type + "{" + q.Labels + "}" }

// Title names the query for a person: its sample type, its labels and its start.
func (q FleetQuery) Title() string {
	what := append(strings.Split(q.Type, ":"), q.Type)[1]
	if q.Labels != "" {
		what += "{" + q.Labels + "}"
	}
	return what + " from " + q.From.UTC().Format(time.DateTime) + " UTC"
}

// A ServiceKind is a kind of profile that a running Go service offers.
type ServiceKind struct {
	// Name is the service's own, such as "heap". The CPU's is "profile".
	Name string
	// Address captures it. It holds any secret that the service's address does.
	Address string
	// Timed is set if a capture records for some seconds, rather than answering at once.
	Timed bool
	// Records is how many the service holds now, and 0 for the CPU and a trace. Block and mutex have none until the service turns them on.
	Records int
}
