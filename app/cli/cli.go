// Package cli is the headless program, proflens-cli.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"proflens/app/internal/cmdline"
	"proflens/app/internal/document"
	"proflens/app/internal/interrupt"
	"proflens/app/internal/pace"
	"proflens/engine"
	"proflens/internal/plain"
	"proflens/internal/trace"
	"proflens/internal/version"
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

// A command is one verb of the program.
type command struct {
	name, operands, summary string
	// flags adds those that the command has beside the common ones.
	flags func(*flag.FlagSet, *options)
	run   func(*invocation, context.Context) error
}

var commands = []command{
	{"top", "FILE...", "the cost of every function; several files are merged, except snapshots", baseFlag, (*invocation).top},
	{"tags", "FILE...", "the cost by tag and threadpool", baseFlag, (*invocation).tags},
	{"diff", "BASE NEW", "what changed, with a verdict", diffFlags, (*invocation).diff},
	{"peek", "FUNCTION FILE...", "a function's callers and callees", baseFlag, (*invocation).peek},
	{"list", "FUNCTION FILE...", "a function's cost per source line", baseFlag, (*invocation).list},
	{"disasm", "FUNCTION FILE...", "a function's cost per machine instruction", disasmFlags, (*invocation).disasm},
	{"timeline", "FILE...", "the cost over time, by threadpool or another tag", timelineFlags, (*invocation).timeline},
	{"graph", "FILE...", "the heaviest functions and the calls between them", graphFlags, (*invocation).graph},
	{"trend", "FILE...", "one point for each file, with what grows, steps or spikes", trendFlags, (*invocation).trend},
	{"export", "--to FORMAT -o OUT FILE...", "the view as pprof, folded, svg or html; the call graph as dot or graph-svg", exportFlags, (*invocation).export},
	{"info", "FILE...", "what each file holds", infoFlags, (*invocation).info},
	{"clear-cache", "", "delete the baked indexes and symbol tables", nil, (*invocation).clearCache},
}

// An invocation is one run of a command.
type invocation struct {
	options
	operands []string
	stdin    io.Reader
	out      *plain.Writer // keeps the first write error for Flush
	// stdout is what lies under out.
	stdout, stderr io.Writer
	warned         []string
	// loaded has the inputs once they are read, and doc their analysis.
	loaded document.Plan
	doc    *document.Document
	// servers is nil unless the user has named some.
	servers *engine.Debuginfod
}

// Main runs the program with the process's arguments, and exits.
func Main() {
	pace.Set(25)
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

func (in *invocation) dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		printCommands(in.stderr)
		return usagef("no command given")
	}
	switch verb := strings.TrimLeft(args[0], "-"); {
	case verb == "version":
		in.printf("proflens-cli %s\n", version.String())
		return nil
	case verb == "help" && len(args) > 1:
		args = []string{args[1], "--help"}
	case verb == "help" || verb == "h":
		printCommands(in.out)
		return nil
	}
	at := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if at < 0 {
		return usagef("unknown command %q; see proflens-cli help", args[0])
	}
	c := commands[at]
	flags := newFlags(c, &in.options)
	var err error
	in.operands, err = cmdline.Parse(flags, args[1:])
	if errors.Is(err, flag.ErrHelp) {
		in.printf("proflens-cli %s [flags] %s\n    %s\n\n", c.name, c.operands, c.summary)
		flags.SetOutput(in.out)
		flags.PrintDefaults()
		return nil
	} else if err != nil {
		return usagef("%v; see proflens-cli help %s", err, c.name)
	}
	err = in.runWithServers(ctx, c)
	if err == nil || errors.Is(err, errRegression) {
		in.postWarnings()
	}
	return err
}

func printCommands(w io.Writer) {
	fmt.Fprint(w, "Usage: proflens-cli COMMAND [flags] ...\n\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-34s %s\n", c.name+" "+c.operands, c.summary)
	}
	fmt.Fprint(w, "\nA FILE may be a folder, a URL, a Go service's HOST:PORT, a store's query, or - for standard input.\n\"help COMMAND\" lists the flags.\n")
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
	if len(in.operands) > 0 {
		return usagef("clear-cache takes no files")
	}
	return engine.ClearCache(engine.DefaultCacheDir())
}
