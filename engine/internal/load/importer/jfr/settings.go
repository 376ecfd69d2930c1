package jfr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/grafana/jfr-parser/parser/types"
	"github.com/grafana/jfr-parser/parser/types/def"
)

// The periods when a recording states none.
const (
	usualPeriod       = int64(10 * time.Millisecond)
	usualNativePeriod = int64(20 * time.Millisecond)
	usualWallPeriod   = int64(50 * time.Millisecond)
)

// settings last until a later chunk changes them. All but period and nativePeriod are async-profiler's.
type settings struct {
	period, nativePeriod, wallPeriod int64
	// stated is set once the sampler has given a period, or 0 for its default.
	stated, wallToo bool
	event           string
	depth           int
}

// read takes the JDK's "period" of "20 ms", and async-profiler's plain numbers.
func (s *settings) read(setting *types.ActiveSetting, t *def.TypeMap) {
	number, _ := strconv.ParseInt(setting.Value, 10, 64) // 0 is the default
	number = max(number, 0)
	sampler := def.TypeID(setting.Id) == t.T_EXECUTION_SAMPLE
	switch {
	case setting.Name == "period":
		period, err := time.ParseDuration(strings.ReplaceAll(setting.Value, " ", ""))
		switch class := t.IDMap[def.TypeID(setting.Id)]; {
		case err != nil || period <= 0:
		case sampler:
			s.period, s.stated = int64(period), true
		case class != nil && class.Name == nativeSample:
			s.nativePeriod = int64(period)
		}
	case sampler && setting.Name == "interval":
		s.period, s.stated = number, true
	case setting.Name == "wall":
		s.wallPeriod, s.wallToo = number, true
	case setting.Name == "event":
		s.event = strings.Clone(setting.Value)
	case setting.Name == "jstackdepth":
		s.depth = int(number)
	}
}

func (s *settings) cpuPeriod() int64 { return cmp.Or(s.period, usualPeriod) }

func (s *settings) wallClockPeriod() int64 {
	if s.event == "wall" {
		return cmp.Or(s.wallPeriod, s.period, usualWallPeriod)
	}
	return cmp.Or(s.wallPeriod, usualWallPeriod)
}

// counts reports whether samples are taken every so many occurrences of the event, not by a clock.
func (s *settings) counts() bool {
	return !slices.Contains([]string{"", "cpu", "cpu-clock", "itimer", "ctimer", "wall", "alloc", "lock"}, s.event)
}

// countPeriod is how many occurrences one sample stands for.
func (s *settings) countPeriod() int64 {
	if s.period > 0 {
		return s.period
	}
	switch s.event {
	case "cycles", "instructions", "cache-references", "branches", "branch-instructions", "bus-cycles", "ref-cycles", "L1-dcache-load-misses":
		return 1_000_000
	case "cache-misses", "branch-misses", "LLC-load-misses", "dTLB-load-misses":
		return 1000
	case "context-switches":
		return 2
	}
	_, err := strconv.ParseUint(strings.TrimPrefix(s.event, "r"), 16, 64)
	if s.event[0] == 'r' && err == nil || strings.HasSuffix(s.event, "/") { // a raw or PMU event
		return 1000
	}
	return 1
}
