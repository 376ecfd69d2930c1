// Package launch reads the window program's command line.
package launch

import (
	"errors"
	"flag"
	"fmt"
	"io"

	"proflens/app/internal/document"
)

const usage = `Usage:
  proflens [flags] [FILE|FOLDER|URL]...   a window for each; a folder is merged
  proflens --diff_base BASE FILE...       compare; several files on a side are runs of the same code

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
	var base, files []string
	flags := flag.NewFlagSet("proflens", flag.ContinueOnError)
	flags.SetOutput(messages)
	flags.Usage = func() {
		fmt.Fprint(messages, usage)
		flags.PrintDefaults()
	}
	list := func(into *[]string) func(string) error {
		return func(s string) error { *into = append(*into, s); return nil }
	}
	flags.Func("diff_base", "compare with this `file` as the base; repeatable", list(&base))
	flags.Func("binary", "a binary, or a `folder` of them, for addresses without symbols; repeatable", list(&r.Binaries))
	merge := flags.Bool("merge", false, "merge the files into one window")
	sample := flags.Bool("sample", false, "open the built-in sample")
	flags.BoolVar(&r.NoCache, "no-cache", false, "neither read nor write the cache")
	flags.BoolVar(&r.Version, "version", false, "print the version")
	for {
		if err := flags.Parse(args); err != nil {
			return r, err
		}
		rest := flags.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			files = append(files, rest...)
			break
		}
		files, args = append(files, rest[0]), rest[1:]
	}
	switch {
	case len(base) > 0 && len(files) == 0:
		err := errors.New("--diff_base needs a file to compare the base with")
		fmt.Fprintln(messages, err)
		flags.Usage()
		return r, err
	case len(base) > 0 || *merge && len(files) > 0:
		r.Windows = []document.Plan{{Base: document.Runs(base...), New: document.Runs(files...)}}
	default:
		for _, file := range files {
			r.Windows = append(r.Windows, document.Plan{New: document.Runs(file)})
		}
	}
	if *sample {
		r.Windows = append(r.Windows, document.Sample())
	}
	return r, nil
}
