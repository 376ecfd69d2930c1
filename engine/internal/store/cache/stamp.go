package cache

import (
	"fmt"
	"os"
	"runtime"
	"time"

	"proflens/engine/internal/support/parallel"
)

// A Stamp stands for one state of one file, so that a large file need not be hashed
// again to find its key. It has the time of the last change, which no program can set.
// The empty Stamp stands for nothing.
type Stamp string

// identity is what the system says about a file.
type identity struct {
	device, number uint64
	size           int64
	// These are in nanoseconds since 1970.
	modified, changed int64
}

// StampOf returns the empty Stamp where the system has none, and for a file that has
// changed so lately that another change could get the same time.
func StampOf(file *os.File, now time.Time) Stamp {
	id, ok := identify(file)
	tick := 50 * time.Millisecond
	if id.changed%int64(time.Millisecond) == 0 {
		tick = 3 * time.Second // some file systems count in whole seconds, or in two
	}
	if !ok || now.Sub(time.Unix(0, id.changed)) < tick {
		return ""
	}
	return Stamp(fmt.Sprint(id))
}

func (s Stamp) key(format string) Key { return NewKey("stamp for "+format, string(s)) }

// Remember notes the key of the content that a file had from a stamp on.
func (s Store) Remember(format string, stamp Stamp, key Key) {
	if stamp != "" {
		_ = s.Write(stamp.key(format), [][]byte{key[:]}) // without it, the file is hashed
	}
}

// Recall returns the key that was remembered.
func (s Store) Recall(format string, stamp Stamp) (key Key, ok bool) {
	if stamp == "" {
		return key, false
	}
	file, err := s.Open(stamp.key(format))
	if err != nil {
		return key, false
	}
	defer runtime.KeepAlive(file)
	err = parallel.Guard(func() error {
		section, err := file.Section(0)
		copy(key[:], section)
		return err
	})
	return key, err == nil
}
