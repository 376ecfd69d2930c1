package document

import (
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"proflens/engine"
	"proflens/internal/address"
	"proflens/model"
)

// A Kind says where an input comes from.
type Kind int

// The kinds of input.
const (
	// Disk is a file or a folder.
	Disk Kind = iota
	// Capture is an address that gives another profile each time.
	Capture
	// Store is a query to a fleet's store, which can be asked again.
	Store
	// Stream is standard input.
	Stream
	builtIn
)

// An Input is one thing that the user named. It may be loaded already, or still to load.
type Input struct {
	Kind Kind
	// Path is the file, the folder, the address, or "-"; for a built-in input, its title.
	Path string
	Network

	column   column
	generate func() []byte
	// taken is what a capture gave, if that is kept. Reading the input again then asks no server.
	taken *Taken
	loaded
}

// Network is what goes with an address. It lives only in memory, since a header may hold a token.
type Network struct {
	Headers []string
	Timeout time.Duration
	// Recording, if set, replaces the ?seconds= of a capture.
	Recording time.Duration
}

// loaded is what reading an input gave.
type loaded struct {
	runs []run
	// skipped are the files of a folder that look like profiles and were not used.
	skipped  []string
	warnings []string
	// stream is what standard input was, if it was a file.
	stream fs.FileInfo
}

// A run is one profile of an input. A folder has one for each file.
type run struct {
	// file is empty unless the run was read from one.
	file string
	// column is set for one of several snapshots in a file.
	column column
	// whole is all that was read, raw the column of it that counts, and profile that with its symbols.
	whole, raw, profile *engine.Profile
	// symbols is nil until they have been looked for.
	symbols *model.Symbols
	// shared is set where all three are a member of a collection, which takes no more symbols.
	shared bool
}

// A column picks a part of a file: one side of folded stacks that have two counts a line,
// or by its number one of several thread dumps. It is written behind the file's name.
type column string

const (
	baseColumn column = "#base"
	newColumn  column = "#new"
)

// number returns which snapshot a column picks, from 1, and 0 for any other column.
func (c column) number() int {
	n, _ := strconv.Atoi(strings.TrimPrefix(string(c), "#"))
	return max(n, 0)
}

// Inputs returns an input, still to load, for each name. A file that exists goes before any other reading of its name.
func Inputs(names ...string) []Input {
	var inputs []Input
	for _, name := range names {
		inputs = append(inputs, named(name))
	}
	return inputs
}

func named(name string) Input {
	in := Input{Path: name}
	if at := strings.LastIndexByte(name, '#'); at >= 0 && !exists(name) {
		if c := column(name[at:]); c == baseColumn || c == newColumn || c.number() > 0 && exists(name[:at]) {
			in.Path, in.column = name[:at], c
		}
	}
	switch {
	case in.Path == "-":
		in.Kind = Stream
	case address.HasScheme(in.Path) || address.IsHostAndPort(in.Path) && !exists(in.Path):
		in.Kind, in.Path = readAddress(in.Path)
	}
	return in
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Address returns the input for a text that is known to be no file.
func Address(text string) (Input, error) {
	var in Input
	in.Kind, in.Path = readAddress(text)
	_, err := address.Parse(text)
	return in, err
}

// readAddress completes an address. A bare host and port stand for the CPU of a Go service.
func readAddress(text string) (Kind, string) {
	a, err := address.Parse(text)
	switch {
	case err != nil:
		return Capture, text // loading it will say what is wrong
	case a.Store != "":
		return Store, text
	case a.IsRoot() && address.HasScheme(strings.TrimSpace(text)): // a profile may lie there
	case a.IsIndex():
		return Capture, a.CPU().String()
	}
	return Capture, a.String()
}

// BuiltIn returns an input whose bytes the program makes itself.
func BuiltIn(title string, generate func() []byte) Input {
	return Input{Kind: builtIn, Path: title, generate: generate}
}

// Remote reports whether the input comes over the network.
func (in Input) Remote() bool { return in.Kind == Capture || in.Kind == Store }

// address returns what to ask the server.
func (in Input) address() string {
	if a, err := address.Parse(in.Path); err == nil && in.Kind == Capture && in.Recording > 0 {
		return a.For(in.Recording).String()
	}
	return in.Path
}

// Fresh returns the input as it was before loading, so that it is read again.
func (in Input) Fresh() Input {
	in.loaded = loaded{}
	return in
}

// Taken returns what a capture gave, and nil for any other input.
func (in Input) Taken() *Taken { return in.taken }

// Again returns a capture as it was before it was taken, so that the server is asked for another.
func (in Input) Again() Input {
	in.taken = nil
	return in.Fresh()
}

// Operand returns the name under which Inputs gives this input again, and is empty for a built-in one.
// An address loses its secrets, which are named. A store's times are those that were loaded, never "now".
func (in Input) Operand() (name string, left []string) {
	switch {
	case in.Kind == builtIn:
		return "", nil
	case !in.Remote():
		return in.Path + string(in.column), nil
	}
	name = in.address()
	if in.Kind == Store && len(in.runs) > 0 {
		name = in.runs[0].whole.Info().Path
	}
	a, err := address.Parse(name)
	if err != nil {
		return "", nil
	}
	a, left = a.WithoutSecrets()
	if len(in.Headers) > 0 {
		left = append(left, "the header")
	}
	return a.String() + string(in.column), left
}

// Files returns the files that inputs were read from.
func Files(inputs []Input) []string {
	var files []string
	for _, r := range runsOf(inputs) {
		if r.file != "" {
			files = append(files, r.file)
		}
	}
	return files
}

// Profiles returns the profiles of loaded inputs, one for each run.
func Profiles(inputs []Input) []*engine.Profile {
	var all []*engine.Profile
	for _, r := range runsOf(inputs) {
		all = append(all, r.profile)
	}
	return all
}

func runsOf(inputs []Input) []run {
	var all []run
	for _, in := range inputs {
		all = append(all, in.runs...)
	}
	return all
}

// cloned returns inputs whose runs can be changed.
func cloned(inputs []Input) []Input {
	inputs = slices.Clone(inputs)
	for i := range inputs {
		inputs[i].runs = slices.Clone(inputs[i].runs)
	}
	return inputs
}

// WithoutColumn returns the operand for the whole file, given that for its new column.
func WithoutColumn(operand string) string { return strings.TrimSuffix(operand, string(newColumn)) }
