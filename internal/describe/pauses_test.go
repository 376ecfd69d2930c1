package describe

import (
	"strings"
	"testing"
	"time"

	"proflens/model"
)

func TestPausesForTheCollectorAreToldApartFromTheRest(t *testing.T) {
	gc := model.PauseFigures{Count: 2, Total: 30 * time.Millisecond, Longest: model.Pause{Start: 1500 * time.Millisecond, Duration: 20 * time.Millisecond, Name: "G1\x1bNew"}}
	f := model.RuntimeFigures{Pauses: gc, GCPauses: gc, Heap: model.HeapRange{Known: true, Min: 1 << 20, Max: 3 << 20}}
	got := strings.Join(Runtime(f), "\n")
	if !strings.HasPrefix(got, "Stop-the-world pauses, all for garbage collection: 2, for 30.0 ms in all. The longest: 20.0 ms at 1.5s (G1") ||
		!strings.HasSuffix(got, "\nHeap in use: 1.00 MB to 3.00 MB.") || strings.Contains(got, "\x1b") {
		t.Errorf("the lines are %q", got)
	}
	f.Pauses = model.PauseFigures{Count: 3, Total: 80 * time.Millisecond, Longest: model.Pause{Start: -time.Second, Duration: 50 * time.Millisecond}}
	lines := Runtime(f)
	wantText(t, lines[0], "Stop-the-world pauses: 3, for 80.0 ms in all. The longest: 50.0 ms, begun before the first sample.")
	if !strings.HasPrefix(lines[1], "Of those, for garbage collection: 2,") || len(Runtime(model.RuntimeFigures{})) > 0 {
		t.Errorf("the lines are %q", lines)
	}
}
