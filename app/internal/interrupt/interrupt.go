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

// Watch returns a context that a signal cancels. Cancelled work then has some grace to tidy up and call Exit, after
// which the process ends by itself: a read from a pipe never notices that it is cancelled.
func Watch(grace time.Duration) context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...) // watched for as long as the process lives
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		Exit(ctx, Status)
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
