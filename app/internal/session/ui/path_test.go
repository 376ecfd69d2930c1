package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestCompletions(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"b.pb", "ab.pb", ".hidden"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(dir, "z"), 0o700); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{"": "[../ z/ ab.pb b.pb]", "a": "[ab.pb]", "*.pb": "[ab.pb b.pb]", ".h": "[.hidden]", "z/../b.pb": "[../ z/ ab.pb b.pb]", "absent/x": "[]"} {
		paths, skip := completions(resolved(dir, filepath.FromSlash(typed)))
		for i := range paths {
			paths[i] = filepath.ToSlash(paths[i][skip:])
		}
		if got := fmt.Sprint(paths); got != want {
			t.Errorf("%q completes to %s, want %s", typed, got, want)
		}
	}
}
