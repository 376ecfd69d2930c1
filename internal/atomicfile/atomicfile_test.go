package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func existing(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func stat(t *testing.T, path string) fs.FileInfo {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func TestAbandoningLeavesNothingBehind(t *testing.T) {
	path := existing(t)
	t.Cleanup(func() { unfinished.abandoned = false })
	err := Write(path, nil, func(w io.Writer) error {
		Abandon()
		wantOnly(t, path, "old")
		return text("new")(w)
	})
	if err == nil || Write(path, nil, text("later")) == nil {
		t.Error("a write went through")
	}
	wantOnly(t, path, "old")
}

func wantOnly(t *testing.T, path, content string) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != content {
		t.Errorf("the file holds %q, want %q", got, content)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestReplacesAndKeepsPermissions(t *testing.T) {
	path := existing(t)
	if err := Write(path, []fs.FileInfo{stat(t, existing(t))}, text("new")); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, "new")
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestAFailureLeavesTheOldFile(t *testing.T) {
	path, failure := existing(t), errors.New("failure")
	err := Write(path, nil, func(w io.Writer) error {
		return errors.Join(text(strings.Repeat("x", 1<<20))(w), failure)
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	wantOnly(t, path, "old")
}

func TestLinks(t *testing.T) {
	for name, link := range map[string]func(string, string) error{"hard": os.Link, "symbolic": os.Symlink} {
		t.Run(name, func(t *testing.T) {
			input, alias := existing(t), filepath.Join(t.TempDir(), "alias")
			if err := link(input, alias); err != nil {
				t.Skip(err)
			}
			for _, path := range []string{input, alias} {
				if err := Write(path, []fs.FileInfo{stat(t, input)}, text("new")); !errors.Is(err, ErrInput) {
					t.Errorf("writing %s: got %v", path, err)
				}
			}
			wantOnly(t, input, "old")
		})
	}
}

func TestAMissingFolderIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "out")
	if err := Write(path, nil, text("new")); err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), ".proflens-") {
		t.Errorf("got %v", err)
	}
}
