// Package interrupt ends a program quietly on Ctrl-C and its kin, and leaves no half-written file.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"proflens/internal/atomicfile"
)

// Status is the exit status after a signal.
const Status = 130

// grace is how long cancelled work has to tidy up. A read from a pipe never notices that it is cancelled.
const grace = 300 * time.Millisecond

// Watch returns a context that a signal cancels. The process then ends by itself, unless Exit comes first.
func Watch() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...) // watched for as long as the process lives
	context.AfterFunc(ctx, func() {
		atomicfile.Abandon()
		time.Sleep(grace)
		os.Exit(Status)
	})
	return ctx
}

// Exit ends the process with a status, or with Status if the context of Watch has ended.
func Exit(ctx context.Context, status int) {
	atomicfile.Abandon()
	if ctx.Err() != nil {
		status = Status
	}
	os.Exit(status)
}
