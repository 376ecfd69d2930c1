package model

// Source is the outcome of looking for a source file that a profile names.
type Source struct {
	// Path is the file that was read; empty when none was found.
	Path string
	// Lines are its lines without their ends. Line 1 is Lines[0].
	Lines []string
	// ByNameOnly is set when only the last part of the recorded path matched,
	// so that this may be another file of the same name.
	ByNameOnly bool
	// Tried lists the files and folders that were looked at, when none was found.
	Tried []string
	// Problem says why a file that was there could not be used.
	Problem string
}

// A Listing is a function's cost in one source file.
type Listing struct {
	// File is the name that the profile records, or that a class or a source map leads to.
	File string
	// Source has Lines but no Path for a file that only a source map holds.
	Source Source
	// Generated is the file that ran, where a source map has led from it to this one.
	Generated string
	// Lines are in order, and belong on the lines of Source.
	Lines []Line
	// Changed says why the base side of a comparison may have run another version
	// of the file. Lines then have no base figures: those are in BaseLines,
	// whose numbers are that version's and do not belong on the lines of Source.
	Changed   string
	BaseLines []Line
}
