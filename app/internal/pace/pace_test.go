package pace

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func TestASmallHeapGetsMoreRoom(t *testing.T) {
	t.Setenv("GOGC", "")
	percentNow := func() uint64 {
		runtime.GC()
		Set(25)
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	if got := percentNow(); got <= 100 {
		t.Errorf("a small heap may grow by %d%%", got)
	}
	large := make([]byte, 10*leastRoom)
	if got := percentNow(); got != 25 {
		t.Errorf("a large heap may grow by %d%%", got)
	}
	runtime.KeepAlive(large)
}
