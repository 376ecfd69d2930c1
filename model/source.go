package model

import "time"

// Source is the outcome of looking for a source file that a profile names.
type Source struct {
	// Path is the file on this machine, which an editor can open; empty when there is none.
	Path string
	// Lines are those of the version that ran, without their ends. Line 1 is Lines[0].
	Lines []string
	// Version says where Lines are from, such as "commit 1a2b3c4d", if they are not those of Path.
	// Today then has, for each of them, the number of the line in Path.
	Version string
	Today   []int
	// Doubt says why another version may have run, although this one fits the profile.
	Doubt string
	// Wanted names the version that ran, where only others were found. There are no Lines then.
	Wanted string
	// Module is the Go module, as path@version, whose download would bring the file.
	Module string
	// ByNameOnly is set when only the last part of the recorded path matched,
	// so that this may be another file of the same name.
	ByNameOnly bool
	// Tried lists the files and folders that were looked at, when none was found.
	Tried []string
	// Problem says why a file that was there could not be used.
	Problem string
}

// LineToday returns the line of Path that stands for one of Lines.
func (s Source) LineToday(line int) int {
	if line < 1 || line > len(s.Today) {
		return line
	}
	return s.Today[line-1]
}

// Versions are what the user says about the source that ran.
type Versions struct {
	// Rev and BaseRev name the git revisions that the sides were built from. Empty leaves that to the evidence.
	Rev, BaseRev string
	// Download lets the user's go command fetch any Source.Module that is missing, and Modules only these.
	Download bool
	Modules  []string
}

// A Commit is one that the user can pick as a side's revision.
type Commit struct {
	ID, Subject string
	Time        time.Time
}

// A LinePair is a line of a diff, by its numbers in the two versions. It has 0 for a version that lacks it.
type LinePair struct{ Base, New int }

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
	// Base is the base side's version, of the file BaseFile. Where both versions were
	// found and differ, Edit leads from the one to the other, and holds all lines with a cost.
	Base     Source
	BaseFile string
	Edit     []LinePair
}
