package session

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestTheEditorIsSetAndGetsTheHottestLine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems have an editor of their own")
	}
	r := newRig(t)
	t.Setenv("PATH", r.dir)
	t.Setenv("HOME", r.dir)
	editor, said := r.file("editor", "#!/bin/sh\nprintf '%s|' \"$@\" > \"$0.said\"\n"), filepath.Join(r.dir, "editor.said")
	if err := os.Chmod(editor, 0o700); err != nil {
		t.Fatal(err)
	}
	source := r.file("$(work).go", "one\ntwo\nthree\n")
	r.dropFiles(r.profile("a.pb", "$(work):2 1\n$(work):3 5"))
	r.selectFunction("$(work)")
	r.pick("Editor…")
	r.answer("sh -c {file}")
	if !strings.Contains(r.banners(), "name the editor itself") {
		t.Errorf("a shell gives %q", r.banners())
	}
	r.pick("Editor…")
	r.answer("editor +{line} {file}")
	r.pick("Open in editor (E)")
	var got []byte
	for range 6000 { // the editor is a process of its own
		got, _ = os.ReadFile(said)
		if len(got) > 0 {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	if want := "+3|" + source + "|"; string(got) != want || r.program.Prefs.Get().Editor != "editor +{line} {file}" {
		t.Errorf("the editor got %q, want %q; %s", got, want, r.banners())
	}
}

func TestTheCallGraphIsExportedAsItIsShaped(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("a.pb", "main;a 1\nmain;b 1\nmain;c;d;e;f;g;h;i;j;k;l 9"))
	r.window.TurnTo("graph")
	r.settle()
	r.pick("10 nodes")
	for item, file := range map[string]string{"Call graph as SVG…": "calls.svg", "Call graph as DOT…": "calls.dot"} {
		path := filepath.Join(r.dir, file)
		r.pick(item, path)
		if got := r.read(path); !strings.Contains(got, "10 of 13 nodes") {
			t.Errorf("%s holds\n%s", file, got)
		}
	}
}
