package git_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"proflens/engine/internal/report/source/git"
	"proflens/fixtures/repository"
)

var noon = time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC)

func snapshot(t *testing.T, folder string) map[string]time.Time {
	t.Helper()
	files := map[string]time.Time{}
	if err := filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			files[path] = info.ModTime()
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func TestReadingRunsAndChangesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the traps are shell scripts")
	}
	r := repository.New(t)
	first := r.Commit(noon, repository.Files{"a.c": "old\n", "gone.c": "gone\n", ".gitattributes": "* filter=trap diff=trap\n"})
	r.Commit(noon.Add(time.Hour), repository.Files{"a.c": "new\n"})
	r.Git("replace", r.Git("rev-parse", first+":a.c"), r.Git("rev-parse", "HEAD:a.c"))

	// A commit with a signature, and a file that a partial clone would fetch.
	signed := strings.Replace(r.Git("cat-file", "commit", "HEAD"), "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n", 1)
	r.Write(noon, repository.Files{"commit.txt": signed + "\n", "a.c": "touched\n"})
	r.Git("update-ref", "refs/heads/signed", r.Git("hash-object", "-w", "-t", "commit", "commit.txt"))
	missing := r.Git("rev-parse", first+":gone.c")
	outside := t.TempDir()
	trap, sprung := filepath.Join(outside, "trap"), filepath.Join(outside, "sprung")
	for _, err := range []error{
		os.Remove(filepath.Join(r.Folder, ".git", "objects", missing[:2], missing[2:])),
		os.WriteFile(trap, []byte("#!/bin/sh\necho \"$@\" >>"+sprung+"\nexit 1\n"), 0o700),
		os.Symlink(trap, filepath.Join(outside, "reference-transaction")),
		os.Symlink(trap, filepath.Join(outside, "post-index-change")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, key := range strings.Fields(`core.fsmonitor core.pager pager.rev-list core.sshCommand core.askPass core.alternateRefsCommand credential.helper
		diff.external diff.trap.textconv filter.trap.clean filter.trap.smudge filter.trap.process gpg.program remote.origin.uploadpack`) {
		r.Git("config", key, trap)
	}
	for key, value := range map[string]string{
		"core.hooksPath": outside, "log.showSignature": "true", "remote.origin.url": outside, "remote.origin.promisor": "true", "protocol.allow": "always",
	} {
		r.Git("config", key, value)
	}
	t.Setenv("GIT_DIR", outside)
	before := snapshot(t, r.Folder)

	ctx, repo := t.Context(), git.Around(filepath.Join(r.Folder, "no", "such.c"))
	c, _ := repo.CheckedOut(ctx, noon.Add(time.Minute))
	file, _ := repo.File(ctx, c, []string{"src/a.c", "a.c"})
	if text, err := repo.Read(ctx, file); string(text) != "old\n" {
		t.Errorf("the file of commit %q is %q, %v", c.ID, text, err)
	}
	if _, err := repo.Read(ctx, git.File{ID: missing}); err == nil {
		t.Error("it read a file that is missing")
	}
	repo.File(ctx, c, []string{"gone.c"})
	later, _ := repo.Since(ctx, noon.Add(time.Minute), 9, []string{"a.c"})
	earlier, _ := repo.Before(ctx, noon.Add(time.Minute), 9, []string{"a.c"})
	if _, err := repo.Resolve(ctx, "signed"); len(later) != 2 || len(earlier) != 1 || err != nil {
		t.Errorf("%d commits are later and %d earlier; %v", len(later), len(earlier), err)
	}
	for _, revision := range []string{"--output=" + sprung, "--all", ":a.c", "^HEAD", "HEAD~1..HEAD", strings.Repeat("1", 40)} {
		if c, err := repo.Resolve(ctx, revision); err == nil {
			t.Errorf("%q is the commit %s", revision, c.ID)
		}
	}
	if f, ok := repo.File(ctx, c, []string{"--help", "*.c", ":(glob)*"}); ok {
		t.Errorf("an option or a pattern found %s", f.Path)
	}

	if text, err := os.ReadFile(sprung); err == nil {
		t.Errorf("git ran a program of the repository's, with %q", text)
	}
	if !maps.EqualFunc(before, snapshot(t, r.Folder), time.Time.Equal) {
		t.Error("the repository has changed")
	}
}
