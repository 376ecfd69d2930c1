package describe

import (
	"cmp"

	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// IdleMeaning explains the time that is set apart.
const IdleMeaning = "Threads that only wait for work would bury the waits that matter."

// IdleApart is such as "35.1 s idle set apart". It is empty where nothing is.
func IdleApart(h model.Header) string {
	if h.Idle == 0 && h.Base.Idle == 0 {
		return ""
	}
	if h.Compared {
		return "idle time set apart"
	}
	return units.Format(h.Idle, h.Type.Unit) + " idle set apart"
}

var statusWords = map[model.Status]struct{ title, meaning string }{
	model.Running: {"Running", "Running on a CPU"},
	model.GC:      {"Garbage collection", "Collecting garbage, or stopped for that"},
	model.Ready:   {"Waiting for a CPU", "Ready to run, but waiting for a CPU"},
	model.Sync:    {"Locks and channels", "Waiting for a lock, a channel or a condition"},
	model.Network: {"Network", "Waiting for the network"},
	model.IO:      {"Files and pipes", "Waiting for a file or a system call"},
	model.Sleep:   {"Asleep", "Sleeping"},
	model.Idle:    {"Waiting for work", "Waiting for work"},
}

// StatusTitle names a status in a few words.
func StatusTitle(s model.Status) string {
	return cmp.Or(statusWords[s].title, "Other, or not recorded")
}

// StatusMeaning says what a thread with a status is doing.
func StatusMeaning(s model.Status) string {
	return cmp.Or(statusWords[s].meaning, "Doing something that the recording does not tell")
}

// Statuses returns the columns of a summary's table of wall time by status.
func Statuses(s model.Summary) []Column[model.StatusCost] {
	total := func(c model.StatusCost) int64 { return c.Total }
	name := Names("Status", func(c model.StatusCost) string { return StatusTitle(c.Status) + " (" + string(c.Status) + ")" })
	name.Value = func(c model.StatusCost) tabular.Cell { return tabular.Text(string(c.Status)) }
	return []Column[model.StatusCost]{Amount("Total", "total", s.Type.Unit, total), Share("Total %", s.KeptTotal(), total), name}
}

// waitingIn adds up the wall time in which threads wanted to go on, and could not.
func waitingIn(runs []model.Info) (nanos int64) {
	for _, run := range runs {
		for _, c := range run.Statuses {
			if c.Status != model.Running && c.Status != model.GC && c.Status != model.Idle {
				nanos += c.Total
			}
		}
	}
	return nanos
}

// SpanCount is such as "1,200 requests or other spans", and empty where there are none.
func SpanCount(c model.Contents) string {
	switch {
	case !c.HasSpans():
		return ""
	case c.Recording.Info.Times.Spans == 1:
		return "1 request or other span"
	}
	return units.Count(int64(c.Recording.Info.Times.Spans)) + " requests or other spans"
}
