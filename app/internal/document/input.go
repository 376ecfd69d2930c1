package document

import (
	"cmp"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"proflens/internal/address"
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

// An Input is one thing that the user named. It holds no profile: what was read from it is a Reading.
type Input struct {
	Kind Kind
	// Path is the file, the folder, the address, or "-"; for a built-in input, its title.
	Path string
	Network

	column   column
	generate func() []byte
	source   func(file string) []string
	// taken is what a capture gave, if that is kept. Reading the input again then asks no server.
	taken *Taken
	// resolved is a store's query with the times that were loaded, in place of any "now".
	resolved string
	// id is set once the input has been read, and lets a Loader find that Reading again.
	// So a file that is named a second time is read a second time.
	id id
}

// An id identifies a Reading or a Series. Zero means none.
type id int64

var lastID atomic.Int64

func newID() id { return id(lastID.Add(1)) }

// Network is what goes with an address. It lives only in memory, since a header may hold a token.
type Network struct {
	Headers []string
	Timeout time.Duration
	// Recording, if set, replaces the ?seconds= of a capture.
	Recording time.Duration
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

// Remote reports whether the input comes over the network.
func (in Input) Remote() bool { return in.Kind == Capture || in.Kind == Store }

// address returns what to ask the server.
func (in Input) address() string {
	if a, err := address.Parse(in.Path); err == nil && in.Kind == Capture && in.Recording > 0 {
		return a.For(in.Recording).String()
	}
	return in.Path
}

func (in Input) isRead() bool { return in.id != 0 }

// Fresh returns the input as it was before loading, so that it is read again.
func (in Input) Fresh() Input {
	in.id, in.resolved = 0, ""
	return in
}

// Taken returns what a capture gave, and nil for any other input.
func (in Input) Taken() *Taken { return in.taken }

// Again returns a capture as it was before it was taken, so that the server is asked for another.
func (in Input) Again() Input {
	in.taken = nil
	return in.Fresh()
}

// Operand returns the name under which Inputs gives this input again. It is empty for a built-in input.
// Secrets are removed from an address, and omitted says what they were. A store's times are those that were loaded, never "now".
func (in Input) Operand() (name string, omitted []string) {
	switch {
	case in.Kind == builtIn:
		return "", nil
	case !in.Remote():
		return in.Path + string(in.column), nil
	}
	a, err := address.Parse(cmp.Or(in.resolved, in.address()))
	if err != nil {
		return "", nil
	}
	a, omitted = a.WithoutSecrets()
	if len(in.Headers) > 0 {
		omitted = append(omitted, "the header")
	}
	return a.String() + string(in.column), omitted
}
