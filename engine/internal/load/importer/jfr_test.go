package importer

import (
	"testing"

	"github.com/google/pprof/profile"

	"proflens/internal/threads"
)

func TestJFRGivesEachThreadItsRecordedLoad(t *testing.T) {
	p := loadCorpus(t, "open-faults/producers/zip-pool.jfr.gz")
	pools := p.sums("", func(s *profile.Sample) string { return threads.Pool(tag("thread")(s)) })
	wantNear(t, "zip", pools["zip-%d"], 8700e6, 0.03)
	wantNear(t, "parse", pools["parse-%d"], 2700e6, 0.03)
	wantNear(t, "Deflater", p.sums("", leaf)["java.util.zip.Deflater.deflateBytesBytes"], 8700e6, 0.03)
	wantNear(t, "native samples", p.total("native_samples"), 483, 0)
}

func TestJFRLeavesOutWhatWasAllocatedBeforeIt(t *testing.T) {
	p := loadCorpus(t, "open-faults/producers/first-alloc.jfr.gz")
	p.wantWarnings()
	wantNear(t, "tinyHeartbeat", p.sums("", leaf)["Svc.tinyHeartbeat"], 1_600_000, 0.1)
	wantNear(t, "realHog", p.sums("", tag("class"))["long[]"], p.total(""), 0.01)
	wantNear(t, "samples", p.total("alloc_samples"), 1175, 0)
}
