// Package format is what the reader of a format is given, and what it gives back.
package format

import (
	"io"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/lines"
)

// An Input is a profile, with compression undone. One of Stream, Lines and JSON
// is set, by the syntax that the table of formats states. Each fails at its next
// read once loading is cancelled.
type Input struct {
	Stream io.Reader
	Lines  *lines.Reader
	JSON   *jsonfile.Reader
	// Head is the start of the input, valid until the first read.
	Head []byte
	Place
}

// A Place is what lies around an input. Path and File are zero for a pipe or a download.
type Place struct {
	// Path is absolute. For a profile that is a folder, it is that of the main file.
	Path string
	// File has the bytes of Stream at any offset. It is nil for a compressed file.
	File *io.SectionReader
	// Binaries are the files and folders in which the user has the profiled programs.
	Binaries []string
	// Progress is for a reader of File, since only Stream reports its own. It may be nil.
	Progress func(done, size int64)
}

// An Output is a profile in a Builder, or else in pprof's own form.
type Output struct {
	Builder *builder.Builder
	Profile *profile.Profile
	// Name replaces the format's name, for a variant that is treated differently.
	Name string
	// Warnings say what was left out, besides the lines that Lines and JSON skipped.
	Warnings []string
	Needs
}

// Needs say what a result depends on besides its own file. Such a result is not cached.
type Needs struct {
	// Provisional is set when other files went into it, and LacksBinaries when more of them would improve it.
	Provisional, LacksBinaries bool
}
