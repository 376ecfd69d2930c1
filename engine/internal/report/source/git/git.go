// Package git reads commits and files from a repository through the user's git program.
//
// The repository may be a stranger's, and so may the names that are asked for. Only plumbing commands
// run, none of which reads the index or the working files, converts a text or checks a signature.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// timeLimit ends a walk through a huge history, and a command that waits for a pipe in place of a file.
const timeLimit = 15 * time.Second

// A Repository is the top folder of a working tree.
type Repository string

// Around returns the repository that an absolute path lies in, or "". The path need not exist. It runs nothing.
func Around(path string) Repository {
	for dir := path; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return Repository(dir)
		}
	}
	return ""
}

func (r Repository) run(ctx context.Context, arguments ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	guards := []string{"--no-pager", "--no-replace-objects", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, "git", append(guards, arguments...)...)
	cmd.Dir, cmd.WaitDelay = string(r), time.Second
	// A variable such as GIT_DIR, which a hook that runs us has set, would lead to another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG_") })
	// A partial clone fetches what it lacks. A git too old for GIT_NO_LAZY_FETCH is left with no protocol to do it by.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		first, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = fmt.Errorf("git: %s", first)
	}
	return out, cmp.Or(ctx.Err(), err)
}

// A Commit has its full hash, the time when it was committed, and the first line of its message.
type Commit struct {
	ID      string
	Time    time.Time
	Subject string
}

// Short is the start of the hash.
func (c Commit) Short() string { return c.ID[:min(len(c.ID), 8)] }

// Resolve returns the commit that a revision such as "v1.2" or "HEAD~3" names.
func (r Repository) Resolve(ctx context.Context, revision string) (Commit, error) {
	unknown := fmt.Errorf("the repository %s has no revision %q", r, revision)
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") || strings.HasPrefix(revision, ":") {
		return Commit{}, unknown
	}
	id, err := r.run(ctx, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return Commit{}, unknown
	} else if err != nil {
		return Commit{}, err
	}
	commits, err := r.list(ctx, "--max-count=1", string(bytes.TrimSpace(id)), "--")
	if len(commits) == 0 {
		return Commit{}, cmp.Or(err, unknown)
	}
	return commits[0], nil
}

// CheckedOut returns the commit that was checked out at a time, by the log of HEAD. In a
// clone that was made since, it is the last commit before that time.
func (r Repository) CheckedOut(ctx context.Context, at time.Time) (Commit, bool) {
	c, err := r.Resolve(ctx, "HEAD@{"+stamp(at)+"}")
	if err == nil && !c.Time.After(at) {
		return c, true
	}
	commits, _ := r.list(ctx, "--max-count=1", "--first-parent", "--until="+stamp(at), "HEAD", "--") // an empty repository has none
	if len(commits) == 0 {
		return Commit{}, false
	}
	return commits[0], true
}

// Before returns the last commits of any branch that changed one of the files up to a time, the latest first.
func (r Repository) Before(ctx context.Context, at time.Time, most int, files []string) ([]Commit, error) {
	return r.list(ctx, append([]string{"--all", "--max-count=" + strconv.Itoa(most), "--until=" + stamp(at), "--"}, files...)...)
}

// Since returns the first commits of any branch that changed one of the files from a time on, the earliest first.
func (r Repository) Since(ctx context.Context, at time.Time, most int, files []string) ([]Commit, error) {
	commits, err := r.list(ctx, append([]string{"--all", "--reverse", "--since=" + stamp(at), "--"}, files...)...)
	return commits[:min(most, len(commits))], err
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 -0700") }

func (r Repository) list(ctx context.Context, arguments ...string) (commits []Commit, err error) {
	out, err := r.run(ctx, append([]string{"rev-list", "--format=%H%x00%ct%x00%s"}, arguments...)...)
	for line := range strings.Lines(string(out)) {
		if fields := strings.SplitN(strings.TrimSpace(line), "\x00", 3); len(fields) == 3 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64) // a damaged date counts as very old
			commits = append(commits, Commit{fields[0], time.Unix(seconds, 0), fields[2]})
		}
	}
	return commits, err
}

// A File is a regular file of a commit.
type File struct {
	// Path is from the top of the repository, with forward slashes.
	Path, ID   string
	Size       int64
	Executable bool
}

// File returns the first of some paths that is a regular file in a commit, and so no link.
func (r Repository) File(ctx context.Context, c Commit, paths []string) (File, bool) {
	out, _ := r.run(ctx, append([]string{"ls-tree", "-z", "--long", "--full-tree", c.ID, "--"}, paths...)...) // what cannot be listed is not found
	for _, wanted := range paths {
		for entry := range strings.SplitSeq(string(out), "\x00") {
			about, path, _ := strings.Cut(entry, "\t")
			if fields := strings.Fields(about); path == wanted && len(fields) == 4 && strings.HasPrefix(fields[0], "100") {
				size, err := strconv.ParseInt(fields[3], 10, 64) // a partial clone may lack the file
				return File{path, fields[2], size, fields[0] == "100755"}, err == nil
			}
		}
	}
	return File{}, false
}

// Paths lists the files of the commit that is checked out.
func (r Repository) Paths(ctx context.Context) []string {
	out, _ := r.run(ctx, "ls-tree", "-z", "-r", "--name-only", "--full-tree", "HEAD") // an empty repository has none
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 })
}

// Read returns a file's bytes as they are stored.
func (r Repository) Read(ctx context.Context, f File) ([]byte, error) {
	return r.run(ctx, "cat-file", "blob", f.ID)
}
