package chrome

import (
	"bytes"
	"strings"

	"proflens/engine/internal/load/jsonfile"
)

// summaryKind says what a span is that repeats the time of others, and is empty for one that is work.
func summaryKind(e *event) string {
	switch {
	case isLLVMTotal(e):
		return "totals"
	case e.Cat == "Trace" && e.Pid == "Spans": // PyTorch
		return "spans of the whole recording"
	case e.Cat == "critical path component": // Bazel
		return "steps of the critical path"
	}
	return ""
}

// isLLVMTotal knows the sum of all spans of one name, which clang and lld write on a thread of its own.
func isLLVMTotal(e *event) bool {
	return strings.HasPrefix(string(e.Name), "Total ") && bytes.Contains(e.Args, []byte(`"avg ms"`))
}

// detailOf returns the argument in which LLVM says which file, function or class a span is about.
func detailOf(e *event) jsonfile.Text {
	if !bytes.Contains(e.Args, []byte(`"detail"`)) {
		return ""
	}
	var args struct{ Detail string }
	_ = jsonfile.Unmarshal(e.Args, &args) // other producers have other things there
	return jsonfile.Text(args.Detail)
}

// afterTheWork lets a wait for a GPU stream start when the work ends that it began in.
// PyTorch draws the wait on that stream, where the two would count the same time twice.
func afterTheWork(all []span) {
	busyUntil := -forever
	for i := range all {
		if s := &all[i]; s.category == "cuda_sync" && s.start < busyUntil && busyUntil < s.end {
			s.start = busyUntil
		}
		busyUntil = max(busyUntil, all[i].end)
	}
}

// joinAdjacent gives each begun span the end that follows it in the file. LLVM writes
// the two together, so this is exact even where several spans start or end in one microsecond.
func joinAdjacent(all []span) []span {
	joined := all[:0]
	for _, s := range all {
		if last := len(joined) - 1; s.closes() && last >= 0 && joined[last].end == forever && joined[last].start <= s.start {
			joined[last].end = s.start
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}
