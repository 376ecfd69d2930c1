// Package launch reads the window program's command line.
package launch

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"

	"proflens/app/internal/command"
	"proflens/app/internal/document"
	"proflens/app/internal/sample"
	"proflens/model"
	"proflens/model/field"
)

const usage = `Example: proflens cpu.pb.gz

Usage:
  proflens [flags] [FILE|FOLDER|URL]...   a window each; a folder is a series
  proflens --diff_base BASE FILE...       compare FILE with BASE; name several
                                          for repeated runs

A URL may also be a Go service's HOST:PORT, or a query to Parca or Pyroscope.
proflens-cli gives the same reports without a window.

Flags:
`

// Options are what the command line asks for.
type Options struct {
	// Windows has what to open in each window; none for the welcome screen.
	Windows  []document.Plan
	Binaries []string
	Versions model.Versions
	NoCache  bool
	Version  bool
}

// Flags returns the program's flags, for their description.
func Flags() []field.Flag { return flagsOf(new(Options), new(command.Inputs), new(bool)) }

func flagsOf(o *Options, in *command.Inputs, withSample *bool) (flags []field.Flag) {
	for _, f := range append([]field.Field{
		field.List(&in.Base, "diff_base FILE", "compare with this file as the base; repeatable"),
		field.Switch(&in.Merge, "merge", "merge the files into one window"),
		field.Switch(withSample, "sample", "open the built-in sample"),
		field.Switch(&o.Version, "version", "print the version"),
	}, append(in.ReadFields(), in.RevisionFields()...)...) {
		flags = append(flags, f.Flags...)
	}
	return flags
}

// Parse reads flags and files in any order. It has written any error, and the usage, to messages.
func Parse(args []string, messages io.Writer) (o Options, err error) {
	var in command.Inputs
	var withSample bool
	flags := flagsOf(&o, &in, &withSample)
	in.Files, err = command.ParseFlags(flags, args)
	if err == nil && len(in.Base) > 0 && len(in.Files) == 0 {
		err = errors.New("--diff_base needs a file to compare the base with")
	}
	if err != nil {
		if !errors.Is(err, flag.ErrHelp) {
			fmt.Fprintln(messages, err)
		}
		fmt.Fprint(messages, usage)
		command.WriteFlags(messages, flags)
		return o, err
	}

	o.NoCache, o.Binaries, o.Versions = in.NoCache, in.Binaries, in.Versions
	for i, path := range o.Binaries {
		if absolute, err := filepath.Abs(path); err == nil {
			o.Binaries[i] = absolute // a copied command runs in another folder
		}
	}
	if len(in.Base) > 0 || in.Merge && len(in.Files) > 0 {
		o.Windows = []document.Plan{{Base: document.Inputs(in.Base...), New: document.Inputs(in.Files...), Sum: in.Merge}}
	} else {
		for _, file := range in.Files {
			o.Windows = append(o.Windows, document.Plan{}.Dropped([]string{file}))
		}
	}
	for i, plan := range o.Windows {
		o.Windows[i] = plan.Over(in.NetworkOrEnvironment())
	}
	if withSample {
		o.Windows = append(o.Windows, sample.Plan())
	}
	return o, nil
}
