// Package launch reads the window program's command line.
package launch

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"

	"proflens/app/internal/cmdline"
	"proflens/app/internal/document"
	"proflens/app/internal/sample"
)

const usage = `Usage:
  proflens [flags] [FILE|FOLDER|URL]...   a window for each; a folder is a series
  proflens --diff_base BASE FILE...       compare; several files on a side are runs of the same code

A URL may also be a Go service's HOST:PORT, or a query to Parca or Pyroscope.
proflens-cli gives the same reports without a window.

Flags:
`

// A Request is what the command line asks for.
type Request struct {
	// Windows has what to open in each window; none for the welcome screen.
	Windows  []document.Plan
	Binaries []string
	NoCache  bool
	Version  bool
}

// Parse reads flags and files in any order. It has written any error, and the usage, to messages.
func Parse(args []string, messages io.Writer) (Request, error) {
	var r Request
	var base []string
	var network document.Network
	flags := flag.NewFlagSet("proflens", flag.ContinueOnError)
	flags.SetOutput(messages)
	flags.Usage = func() {
		fmt.Fprint(messages, usage)
		flags.PrintDefaults()
	}
	flags.Func("diff_base", "compare with this `file` as the base; repeatable", cmdline.AppendTo(&base))
	flags.Func("binary", "a binary, or a `folder` of them, for addresses without symbols; repeatable", cmdline.AppendTo(&r.Binaries))
	cmdline.NetworkFlags(flags, &network)
	merge := flags.Bool("merge", false, "merge the files into one window")
	withSample := flags.Bool("sample", false, "open the built-in sample")
	flags.BoolVar(&r.NoCache, "no-cache", false, "neither read nor write the cache")
	flags.BoolVar(&r.Version, "version", false, "print the version")
	files, err := cmdline.Parse(flags, args)
	if err != nil {
		return r, err
	}
	for i, path := range r.Binaries {
		if absolute, err := filepath.Abs(path); err == nil {
			r.Binaries[i] = absolute // a copied command runs in another folder
		}
	}
	switch {
	case len(base) > 0 && len(files) == 0:
		err := errors.New("--diff_base needs a file to compare the base with")
		fmt.Fprintln(messages, err)
		flags.Usage()
		return r, err
	case len(base) > 0 || *merge && len(files) > 0:
		r.Windows = []document.Plan{{Base: document.Inputs(base...), New: document.Inputs(files...), Sum: *merge}}
	default:
		for _, file := range files {
			r.Windows = append(r.Windows, document.Plan{}.Dropped([]string{file}))
		}
	}
	for i, plan := range r.Windows {
		r.Windows[i] = plan.Over(cmdline.WithEnvironment(network))
	}
	if *withSample {
		r.Windows = append(r.Windows, sample.Plan())
	}
	return r, nil
}
