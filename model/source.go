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
