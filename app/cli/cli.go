// Package cli is the headless program, proflens-cli.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"proflens/app/internal/command"
	"proflens/app/internal/document"
	"proflens/app/internal/interrupt"
	"proflens/engine"
	"proflens/internal/plain"
	"proflens/internal/trace"
	"proflens/internal/version"
	"proflens/model/field"
)

// The exit statuses.
const (
	exitDone = iota
	exitBadInput
	exitBadUsage
	exitRegression
)

// A usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

var errRegression = errors.New("a regression is over the limit of --fail-on-regression")

// runners has the function for each of command.Commands.
var runners = map[string]func(*invocation, context.Context) error{
	"summary":     (*invocation).summary,
	"tree":        (*invocation).tree,
	"top":         (*invocation).top,
	"tags":        (*invocation).tags,
	"diff":        (*invocation).diff,
	"peek":        (*invocation).peek,
	"list":        (*invocation).list,
	"disasm":      (*invocation).disasm,
	"spans":       (*invocation).spans,
	"timeline":    (*invocation).timeline,
	"graph":       (*invocation).graph,
	"trend":       (*invocation).trend,
	"export":      (*invocation).export,
	"info":        (*invocation).info,
	"clear-cache": (*invocation).clearCache,
}

// An invocation is one run of a command.
type invocation struct {
	command.Line
	stdin io.Reader
	out   *plain.Writer // keeps the first write error for Flush
	// stdout is what lies under out.
	stdout, stderr io.Writer
	warned         []string
	// loader reads the inputs into loaded, and doc is their analysis.
	loader *document.Loader
	loaded document.Loaded
	doc    *document.Document
}

// Main runs the program with the process's arguments, and exits.
func Main() {
	paceForLoading()
	ctx := interrupt.Watch(300 * time.Millisecond)
	interrupt.Exit(ctx, run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	in := &invocation{stdin: stdin, out: plain.NewWriter(stdout), stdout: stdout, stderr: stderr}
	err := in.dispatch(ctx, args)
	if ctx.Err() != nil {
		return interrupt.Status
	}
	if flushed := in.out.Flush(); flushed != nil && err == nil {
		err = fmt.Errorf("cannot write the output: %w", flushed)
	}
	if err != nil {
		in.say("proflens-cli: " + err.Error())
	}
	if err := in.loaded.Bake(ctx); err != nil && ctx.Err() == nil {
		in.warnf("%v", err)
	}
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case misused || errors.Is(err, engine.ErrQuery):
		return exitBadUsage
	case errors.Is(err, errRegression):
		return exitRegression
	}
	return exitBadInput
}

func (in *invocation) dispatch(ctx context.Context, args []string) (err error) {
	if len(args) == 0 {
		command.WriteOverview(in.stderr)
		return usagef("no command given")
	}
	switch strings.TrimLeft(args[0], "-") {
	case "version":
		in.printf("proflens-cli %s\n", version.String())
		return nil
	case "help", "h":
		return in.help(args[1:])
	}
	c, err := commandNamed(args[0])
	if err != nil {
		return err
	}
	if in.Line, err = command.Parse(c, args[1:]); errors.Is(err, flag.ErrHelp) {
		c.WriteHelp(in.out, false)
		return nil
	} else if err != nil {
		return usageError{err}
	}
	if in.loader, err = in.newLoader(); err != nil {
		return usageError{err}
	}
	err = runners[c.Name](in, ctx)
	in.warnOfAll(in.loader.Servers.Failures())
	if err == nil || errors.Is(err, errRegression) {
		in.postWarnings()
	}
	return err
}

func commandNamed(name string) (command.Command, error) {
	c, found := command.Named(name)
	if !found {
		return c, usagef("unknown command %q; see proflens-cli help", name)
	}
	return c, nil
}

func (in *invocation) help(args []string) error {
	var all bool
	names, err := command.ParseFlags(field.Switch(&all, "all", "").Flags, args)
	if len(names) == 0 || errors.Is(err, flag.ErrHelp) {
		command.WriteOverview(in.out)
		return nil
	}
	c, err := commandNamed(names[0])
	if err == nil {
		c.WriteHelp(in.out, all)
	}
	return err
}

func (in *invocation) printf(format string, args ...any) { fmt.Fprintf(in.out, format, args...) }

// timed traces a report as a phase.
func timed[T any](phase string, report func() (T, error)) (T, error) {
	start := time.Now()
	result, err := report()
	trace.Phase(phase, time.Since(start))
	return result, err
}

func (in *invocation) clearCache(context.Context) error {
	if len(in.Inputs.Files) > 0 {
		return usagef("clear-cache takes no files")
	}
	return engine.ClearCache(engine.DefaultCacheDir())
}
