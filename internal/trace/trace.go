// Package trace prints how long each phase took, under PROFLENS_TRACE=1.
package trace

import (
	"fmt"
	"os"
	"time"
)

var start = time.Now()

// SinceStart returns how long the program has run.
func SinceStart() time.Duration { return time.Since(start) }

// Phase reports a phase that has just ended. Its name is one word.
func Phase(name string, took time.Duration) {
	if os.Getenv("PROFLENS_TRACE") == "1" {
		fmt.Fprintf(os.Stderr, "trace: %s %d\n", name, took.Milliseconds())
	}
}
