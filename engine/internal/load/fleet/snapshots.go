package fleet

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"proflens/internal/units"
)

// processLabels are those that clients and collectors give to a whole process, and never to some of its samples.
var processLabels = []string{
	"__session_id__", "instance", "service_instance_id", "pid", "process_pid",
	"pod", "pod_name", "k8s_pod_name", "k8s_pod_uid", "container", "container_id", "k8s_container_name",
	"host", "hostname", "host_name", "node", "job", "namespace", "service_name",
}

// process returns what a reading's labels say of the process that sent it. Several processes may share that.
func (r reading) process() string {
	var id strings.Builder
	for _, l := range r.labels {
		if slices.Contains(processLabels, strings.ReplaceAll(l.Name, ".", "_")) {
			fmt.Fprintf(&id, "%s=%q", l.Name, l.Value)
		}
	}
	return id.String()
}

// A census is the snapshots that a store has for a query. A store keeps a series for each set of labels,
// and that includes the labels of samples. So one snapshot can lie in several series, and one series can hold many processes.
type census struct {
	snapshots []reading
	// processes is how many the labels tell apart. There may be more.
	processes int
	// mixed is set where a snapshot may be the sum of several processes.
	mixed bool
}

// takeCensus adds up the readings that one process may have sent together. Those that differ in the label by stay apart.
// A width is given where a reading stands for all of its series' snapshots in a step of that width.
func takeCensus(readings []reading, by string, width time.Duration) census {
	type key struct {
		process, layer string
		at             int64
	}
	var c census
	positions, processes := map[key]int{}, map[string]bool{}
	for _, r := range readings {
		k := key{r.process(), r.valueOf(by), r.at.UnixNano()}
		if width > 0 {
			k.at = startOf(r.at, width).UnixNano()
		}
		processes[k.process] = true
		at, ok := positions[k]
		if !ok {
			positions[k], c.snapshots = len(c.snapshots), append(c.snapshots, r)
			continue
		}
		s := &c.snapshots[at]
		count := max(s.count, r.count, 1)
		s.total, s.count = (s.total*float64(s.count)+r.total*float64(r.count))/float64(count), count
		c.mixed = true // the label that differs may be that of a sample or of a process
	}
	c.processes = len(processes)
	return c
}

// meaning says what the mean of the snapshots is.
func (c census) meaning() string {
	if c.mixed {
		return "what the processes that reported at one moment held together; the server cannot tell whether they were one or several"
	}
	return "what one process held at one time"
}

// describe is for a profile that is the mean of so many snapshots.
func (c census) describe(count float64) string {
	text := "The figures are one snapshot"
	if n := int64(math.Round(count)); n > 1 {
		text = fmt.Sprintf("The figures are the mean of %s snapshots", units.Count(n))
	}
	if c.processes > 1 {
		text += fmt.Sprintf(" from at least %s processes", units.Count(int64(c.processes)))
	}
	return text + ": " + c.meaning()
}
