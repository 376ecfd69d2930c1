// Package testinput finds the collection of real profiles that tests read. The
// collection lives outside the repository, in ../shared or $PROFLENS_TESTDATA.
package testinput

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the top folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for d := dir; d != filepath.Dir(d); d = filepath.Dir(d) {
		if _, err := os.Stat(filepath.Join(d, "go.mod")); err == nil {
			return d
		}
	}
	return dir
}

// Path returns a file of the collection, such as "corpus/pprof/go-block.pprof".
// Without the collection the test is skipped, or fails under PROFLENS_REQUIRE_TESTDATA=1.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := cmp.Or(os.Getenv("PROFLENS_TESTDATA"), filepath.Join(Root(t), "..", "shared"))
	if _, err := os.Stat(filepath.Join(dir, "corpus")); err != nil {
		if os.Getenv("PROFLENS_REQUIRE_TESTDATA") == "1" {
			t.Fatalf("the test data is required: %v", err)
		}
		t.Skipf("no test data in %s; set PROFLENS_TESTDATA", dir)
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Glob returns the files of the collection that match, and fails when none does.
func Glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(Path(t, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test data matches %s (%v)", pattern, err)
	}
	return paths
}

// Lacks skips a test for want of something that a machine need not have, such
// as a program or a font. Under PROFLENS_REQUIRE_TESTDATA=1 it fails instead.
func Lacks(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("PROFLENS_REQUIRE_TESTDATA") == "1" {
		t.Fatalf("this test requires %s", what)
	}
	t.Skipf("this test needs %s", what)
}

// Program returns the path of a program that a test runs, or calls Lacks.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacks(t, name)
	}
	return path
}
