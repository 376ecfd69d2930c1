package source

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"os"
	"path/filepath"
	"slices"
	"time"

	"proflens/engine/internal/report/assembly"
	"proflens/engine/internal/report/source/code"
	"proflens/engine/internal/report/source/git"
	"proflens/engine/internal/symbols"
	"proflens/model"
)

// A Run is what is known of one side beyond its samples.
type Run struct {
	// Recorded is zero if it is not known.
	Recorded time.Time
	// Revision is the git revision that the user has named.
	Revision string
	// Origin reads the binary of a mapping.
	Origin func(ctx context.Context, mapping uint32) symbols.Origin
	// Disassemble reads the functions around some places, if their binaries are at hand.
	Disassemble func(context.Context, assembly.Costs) []model.Routine
}

// A Version is the text of a file that one side ran, or says why there is none.
type Version struct {
	model.Source
	// File is the name to show, and InRepository its path in a git repository, if it lies in one.
	File, InRepository string

	evidence *evidence
	// confirmed is set where more speaks for the text than that it fits the profile. It matters only for a base.
	confirmed bool
	// rival is another version that fits, if Doubt is about one.
	rival *Version
	// repository holds the file, and checkedOut is the commit that it was at when the program was built. Either may be empty.
	repository git.Repository
	checkedOut string
}

// Text is for reading the version as code.
func (v Version) Text() code.Text { return textOf(v.File, v.Lines) }

func textOf(file string, lines []string) code.Text {
	return code.Text{Name: normalize(file), Lines: lines}
}

// A search looks for the version of one file that a side ran.
type search struct {
	*evidence
	run    Run
	isBase bool
	origin symbols.Origin
	places Places
	// file is as recorded, with forward slashes, and found what lies on this machine under that name.
	file  string
	found model.Source
	// downloadProblem says why a download that the user asked for has failed.
	downloadProblem string
}

// built is the latest time at which the program can have read its source, or zero.
func (s *search) built() time.Time {
	if b := s.origin.Built; !b.IsZero() && (s.run.Recorded.IsZero() || b.Before(s.run.Recorded)) {
		return b
	}
	return s.run.Recorded
}

// savedSince reports whether the file that was found is newer than the program that ran.
func (s *search) savedSince() bool {
	return !s.built().IsZero() && modified(s.found.Path).After(s.built())
}

// modified is zero without a file.
func modified(file string) time.Time {
	info, err := os.Stat(file)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// against says why a text is not the one that ran; empty if it can be. A checksum settles that alone.
func (s *search) against(c candidate, strict bool) string {
	sum, known := s.origin.Checksums[s.file]
	switch {
	case !known:
		return s.objection(textOf(s.file, c.Lines), strict)
	case c.hasChecksum(sum):
		return ""
	}
	return "its checksum is not the one in the binary"
}

// A candidate is a text that may have run. Stored is its bytes, where they are not those of the file at Path.
type candidate struct {
	model.Source
	stored []byte
}

// hasChecksum tries both kinds of line end, since git may change them at a checkout.
func (c candidate) hasChecksum(sum [md5.Size]byte) bool {
	text := c.stored
	if text == nil {
		text, _ = os.ReadFile(c.Path) // a file that is gone has no checksum
	}
	unix := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	reversed := sum // as GNU's assembler writes it
	slices.Reverse(reversed[:])
	return slices.ContainsFunc([][]byte{text, unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))}, func(form []byte) bool {
		own := md5.Sum(form)
		return own == sum || own == reversed
	})
}

// ownFile finds the version of a file that is in no library with versions of its own.
// It fails if the repository lacks the revision that the user has named.
func (s *search) ownFile(ctx context.Context) (Version, error) {
	h := s.history()
	v, applies, err := s.named(ctx, h)
	if !applies {
		v = s.likeliest(ctx, h)
	}
	switch {
	case v.Lines == nil:
	case s.run.Revision != "" && h.repository == "":
		v.Doubt = "no git repository holds this file, so revision " + s.run.Revision + " was not looked up"
	case h.lacksStamped && !v.confirmed:
		v.Doubt = "the program was built from " + s.wanted() + ", which the repository lacks"
	}
	return v, err
}

// likeliest tries the strongest evidence first.
func (s *search) likeliest(ctx context.Context, h *history) Version {
	_, summed := s.origin.Checksums[s.file]
	revision, stamped := h.stamped(ctx, s.origin.Revision)
	h.atBuild = revision
	if stamped && !s.origin.Modified {
		if c, ok := h.read(ctx, revision); ok && s.against(c, false) == "" {
			return s.accept(c, h, true)
		}
	}
	// The age of a file says little unless it is the one that the compiler read.
	working, inPlace := candidate{Source: s.found}, s.found.Path == filepath.FromSlash(s.file)
	if working.Lines != nil && (summed || !s.savedSince() && !working.ByNameOnly) && s.against(working, !inPlace) == "" {
		builtHere := inPlace && !s.origin.Built.IsZero()
		return s.accept(working, h, summed || builtHere || s.isBase && h.hadCheckedOut(ctx, s.built(), working))
	}
	if served := s.places.served(ctx, s.file, s.buildID()); served.Lines != nil {
		return Version{Source: served, confirmed: true}
	} else if s.found.Lines == nil {
		s.found.Problem = cmp.Or(s.found.Problem, served.Problem)
	}
	if v, ok := s.fromHistory(ctx, h, revision); ok {
		return v
	}
	return s.reject(s.wanted(), cmp.Or(s.against(working, true), "it is another version"), h.problem)
}

// named takes the revision that the user has named, for any file that the repository keeps.
func (s *search) named(ctx context.Context, h *history) (v Version, applies bool, err error) {
	if s.run.Revision == "" || h.repository == "" {
		return v, false, nil
	}
	wanted := "revision " + s.run.Revision
	commit, err := h.repository.Resolve(ctx, s.run.Revision)
	c, ok := h.read(ctx, commit)
	switch {
	case !ok && !h.tracks(ctx):
		return v, false, nil
	case err != nil:
		return v, true, err
	case !ok:
		return Version{Source: model.Source{Wanted: wanted, Problem: cmp.Or(h.problem, wanted+" lacks the file")}}, true, nil
	}
	if why := s.against(c, false); why != "" {
		return Version{Source: model.Source{Wanted: s.wanted(), Problem: wanted + " is not the version that ran: " + why}}, true, nil
	}
	return s.accept(c, h, true), true, nil
}

// fromHistory takes the likeliest text that fits. Where the next likeliest fits too, it says so.
func (s *search) fromHistory(ctx context.Context, h *history, stamped commit) (v Version, ok bool) {
	_, summed := s.origin.Checksums[s.file]
	var seen [][]string
	for c, when := range h.around(ctx, s.built(), stamped, s.found) {
		if ok && (when == earlier || summed) {
			break
		}
		if slices.ContainsFunc(seen, func(lines []string) bool { return slices.Equal(lines, c.Lines) }) {
			continue
		}
		seen = append(seen, c.Lines)
		// What was checked out then and is still there was only touched.
		untouched := when == checkedOut && slices.Equal(c.Lines, s.found.Lines)
		switch fits := s.against(c, !untouched) == ""; {
		case fits && !ok:
			v, ok = s.accept(c, h, when == checkedOut || summed), true
			v.Doubt = s.doubtOf(c, when, summed)
		case fits && s.differs(v.Lines, c.Lines):
			rival := s.accept(c, h, false)
			v.Doubt, v.rival = rival.name()+" fits the profile too, and differs in a function that ran", &rival
			return v, true
		}
	}
	return v, ok
}

func (s *search) doubtOf(c candidate, when age, summed bool) string {
	switch {
	case summed:
	case when == today && s.savedSince():
		return "the file was saved after the recording or the build. If that added or removed lines within a function, its costs are on the wrong lines"
	case when == later, when == earlier:
		return "this is the commit nearest to the recording that fits the profile"
	case when == checkedOut && s.origin.Modified && c.Version != "" && !slices.Equal(c.Lines, s.found.Lines):
		return "the program was built from this commit with changes, which may have been to this file"
	}
	return ""
}

// differs reports whether two texts have other code within a function that ran.
func (s *search) differs(a, b []string) bool {
	one, other := textOf(s.file, a), textOf(s.file, b)
	for _, f := range s.functions {
		body := f.body(one)
		for n := body.First; n <= body.Last; n++ {
			if !slices.Equal(one.Tokens(n), other.Tokens(n)) {
				return true
			}
		}
	}
	return false
}

func (v Version) name() string { return cmp.Or(v.Version, "today's file") }

// accept ties a text to the file that an editor would open.
func (s *search) accept(c candidate, h *history, confirmed bool) Version {
	v := Version{Source: c.Source, InRepository: h.path, confirmed: confirmed, repository: h.repository, checkedOut: h.atBuild.ID}
	switch {
	case slices.Equal(c.Lines, s.found.Lines):
		v.Source = s.found
	case s.found.Lines != nil:
		v.Path, v.ByNameOnly = s.found.Path, s.found.ByNameOnly
		v.Today = code.Follow(code.Text{Lines: c.Lines}, code.Text{Lines: s.found.Lines})
	}
	return v
}

// reject is the outcome where no text fits. Why speaks of the file that was found, if one was.
func (s *search) reject(wanted, why, trouble string) Version {
	if s.found.Lines == nil {
		s.found.Problem = cmp.Or(s.found.Problem, trouble)
		return Version{Source: s.found}
	}
	problem := s.found.Path + " is not the version that ran: " + why
	if s.found.ByNameOnly {
		problem = s.found.Path + " has the same name, but is another file or another version: " + why
	}
	if trouble != "" {
		problem += "; " + trouble
	}
	return Version{Source: model.Source{Wanted: wanted, Problem: problem}}
}

// wanted names the version of the program's own file as well as the evidence can.
func (s *search) wanted() string {
	short := commit{ID: s.origin.Revision}.Short()
	switch {
	case short != "" && s.origin.Modified:
		return "commit " + short + " with changes that were not committed"
	case short != "":
		return "commit " + short
	case !s.built().IsZero():
		return "the source as it was on " + s.built().UTC().Format("2006-01-02 at 15:04 UTC")
	}
	return "the source that the program was built from"
}
