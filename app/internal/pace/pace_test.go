package pace

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func TestASmallHeapGetsMoreRoom(t *testing.T) {
	t.Setenv("GOGC", "")
	percentWith := func(room uint64) uint64 {
		runtime.GC()
		Set(25, room)
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	if got := percentWith(UsualRoom); got <= 100 {
		t.Errorf("a small heap may grow by %d%%", got)
	}
	large := make([]byte, 10*UsualRoom)
	if got := percentWith(UsualRoom); got != 25 {
		t.Errorf("a large heap may grow by %d%%", got)
	}
	if got := percentWith(5 * UsualRoom); got < 45 || got > 50 {
		t.Errorf("with room for half as much again, it may grow by %d%%", got)
	}
	runtime.KeepAlive(large)
}
