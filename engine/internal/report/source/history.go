package source

import (
	"context"
	"fmt"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"proflens/engine/internal/report/source/git"
	"proflens/internal/lazy"
	"proflens/model"
)

// commitsAround is how many versions of a file are tried on either side of a recording's time.
const commitsAround = 20

var commitHash = lazy.Regexp(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)

type commit = git.Commit

// A history reads the versions of one file from git. Without a repository it has none.
type history struct {
	repository git.Repository
	reader     reader
	// paths are those that the file may have in the repository, likeliest first. path is the one that it has.
	paths []string
	path  string
	// namesake is a path that matches by the file's name alone.
	namesake string
	// problem says why a version could not be read.
	problem string
	// atBuild is the commit that was checked out at the time of the build, once that has been looked up.
	atBuild commit
	// lacksStamped is set once the commit that a binary names has not been found.
	lacksStamped bool
}

// Repository returns the git repository that a recorded file lies in, or else that of the user's folders or of the profile.
func (p Places) Repository(recorded string) git.Repository {
	r := git.Around(filepath.FromSlash(normalize(recorded)))
	for _, folder := range slices.Concat(p.Folders, p.moduleHere(recorded), []string{p.Near}) {
		if absolute, err := filepath.Abs(folder); r == "" && folder != "" && err == nil {
			r = git.Around(absolute)
		}
	}
	return r
}

func (s *search) history() *history {
	h := &history{reader: s.places.reader()}
	file := filepath.FromSlash(s.file)
	if s.found.Path != "" {
		file, _ = filepath.Abs(s.found.Path) // empty without a working folder
	}
	if target, err := filepath.EvalSymlinks(file); err == nil && filepath.IsAbs(file) {
		file = target
	}
	if h.repository = git.Around(file); h.repository != "" {
		below, _ := filepath.Rel(string(h.repository), file) // the one lies in the other
		h.path = filepath.ToSlash(below)
		if s.found.ByNameOnly {
			h.paths, h.namesake = endings(s.file, 2), h.path
		}
		h.paths = append(h.paths, h.path)
		return h
	}
	// A file that is gone, and was recorded on another machine, may be in the repository under any ending of its path.
	if h.paths = endings(s.file, parseLibrary(s.file).shortestEnding()); s.found.Path == "" && h.paths != nil {
		h.repository = s.places.Repository("")
	}
	if len(partsOf(s.file)) > 1 && h.repository != "" && moduleOf(string(h.repository)) != path.Dir(s.file) {
		h.namesake = path.Base(s.file)
	}
	return h
}

// endings returns those of a path that have at least so many parts, the longest first.
func endings(file string, shortest int) (all []string) {
	const longest = 32
	parts := partsOf(file)
	for n := min(len(parts), longest); n >= shortest; n-- {
		all = append(all, path.Join(parts[len(parts)-n:]...))
	}
	return all
}

// stamped returns the commit that a binary names. A stranger may have written that, so only a hash is looked up.
func (h *history) stamped(ctx context.Context, revision string) (commit, bool) {
	if h.repository == "" || !commitHash().MatchString(revision) {
		return commit{}, false
	}
	c, err := h.repository.Resolve(ctx, revision)
	if err != nil {
		h.problem, h.lacksStamped = err.Error(), true
	}
	return c, err == nil
}

// read returns the file of a commit, under the rules for one on the disk.
func (h *history) read(ctx context.Context, c commit) (candidate, bool) {
	if c.ID == "" {
		return candidate{}, false
	}
	file, ok := h.repository.File(ctx, c, h.paths)
	if !ok {
		return candidate{}, false
	}
	name := filepath.Join(string(h.repository), file.Path)
	var stored []byte
	var lines []string
	err := checkName(h.reader.judged(name))
	if err == nil {
		lines, err = readSource(filepath.ToSlash(name), file.Size, file.Executable, func() (_ []byte, err error) {
			stored, err = h.repository.Read(ctx, file)
			return stored, err
		})
	}
	if err != nil {
		h.problem = notRead(fmt.Sprintf("%s of commit %s", file.Path, c.Short()), err).Error()
		return candidate{}, false
	}
	h.path = file.Path
	return candidate{model.Source{Lines: lines, Version: "commit " + c.Short(), ByNameOnly: file.Path == h.namesake}, stored}, true
}

// tracks reports whether the repository keeps the file, as it does not one that a build generates.
func (h *history) tracks(ctx context.Context) bool {
	head, err := h.repository.Resolve(ctx, "HEAD")
	if err != nil {
		return true // so that the reason is shown
	}
	_, ok := h.repository.File(ctx, head, h.paths)
	return ok
}

// hadCheckedOut reports whether a text is that of the commit that was checked out at a time.
func (h *history) hadCheckedOut(ctx context.Context, at time.Time, text candidate) bool {
	if h.repository == "" || at.IsZero() {
		return false
	}
	h.atBuild, _ = h.repository.CheckedOut(ctx, at)
	c, ok := h.read(ctx, h.atBuild)
	return ok && slices.Equal(c.Lines, text.Lines)
}

// An age says how a version lies to the time of a build.
type age int

// The ages, in the order in which they are likely to have run. Work that
// was not committed at the time is in a later commit, or still in the file.
const (
	checkedOut age = iota
	later
	today
	earlier
)

// around gives the versions around a time, likeliest first. Stamped, if it has an ID, is known to have been checked out.
func (h *history) around(ctx context.Context, at time.Time, stamped commit, working model.Source) iter.Seq2[candidate, age] {
	return func(yield func(candidate, age) bool) {
		try := func(when age, commits []commit, err error) bool {
			if err != nil {
				h.problem = err.Error()
			}
			for _, each := range commits {
				if c, ok := h.read(ctx, each); ok && !yield(c, when) {
					return false
				}
			}
			return true
		}
		known := h.repository != "" && !at.IsZero()
		if known {
			if stamped.ID == "" {
				stamped = h.checkedOut(ctx, at, working)
			}
			h.atBuild = stamped
			if !try(checkedOut, []commit{stamped}, nil) {
				return
			}
			if commits, err := h.repository.Since(ctx, at, commitsAround, h.paths); !try(later, commits, err) {
				return
			}
		}
		if working.Lines != nil && !yield(candidate{Source: working}, today) || !known {
			return
		}
		commits, err := h.repository.Before(ctx, at, commitsAround, h.paths)
		try(earlier, commits, err)
	}
}

// checkedOut allows for git's times being whole seconds. A script may build, edit and commit within
// one, and then the time of the working file shows that the commit with its text came afterwards.
func (h *history) checkedOut(ctx context.Context, at time.Time, working model.Source) commit {
	then, _ := h.repository.CheckedOut(ctx, at)
	if saved := modified(working.Path); saved.Unix() != at.Unix() || !saved.After(at) {
		return then
	}
	if c, ok := h.read(ctx, then); ok && slices.Equal(c.Lines, working.Lines) && then.Time.Unix() == at.Unix() {
		then, _ = h.repository.Resolve(ctx, then.ID+"~1")
	}
	return then
}

// Commits returns the latest commits of a repository, for the user to pick from.
func Commits(ctx context.Context, r git.Repository, most int) (all []model.Commit, err error) {
	commits, err := r.Before(ctx, time.Now(), most, nil)
	for _, c := range commits {
		all = append(all, model.Commit{ID: c.Short(), Subject: strings.ToValidUTF8(c.Subject, "?"), Time: c.Time})
	}
	return all, err
}
