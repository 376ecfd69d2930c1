package engine_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/fixtures/repository"
	"proflens/model"
)

// hour is a time on the day of these tests' recordings.
func hour(n int) time.Time { return time.Date(2024, 5, 1, n, 0, 0, 0, time.UTC) }

// ran makes the profile that some files would give at a time. A frame is "function@text", for the function's first
// line with that text. Functions start on the first line that has their name and a parenthesis, and is not indented.
func ran(t *testing.T, at time.Time, folder string, files repository.Files, stacks string) *profile.Profile {
	t.Helper()
	type start struct {
		file string
		line int
	}
	starts := map[string]start{}
	locate := func(frame string) string {
		function, text, _ := strings.Cut(frame, "@")
		for file, content := range files {
			lines := strings.Split(content, "\n")
			first := slices.IndexFunc(lines, func(l string) bool { return strings.Contains(l, " "+function+"(") && l[0] != '\t' })
			if first >= 0 {
				starts[function] = start{filepath.ToSlash(filepath.Join(folder, file)), first + 1}
				return fmt.Sprint(function, ":", first+1+slices.IndexFunc(lines[first:], func(l string) bool { return strings.Contains(l, text) }))
			}
		}
		t.Fatalf("no file has %s", function)
		return ""
	}
	var numbered strings.Builder
	for line := range strings.Lines(stacks) {
		stack, count, _ := strings.Cut(strings.TrimSpace(line), " ")
		frames := strings.Split(stack, ";")
		for i, frame := range frames {
			frames[i] = locate(frame)
		}
		fmt.Fprintln(&numbered, strings.Join(frames, ";"), count)
	}
	p := fixtures.Stacks(numbered.String())
	p.TimeNanos = at.UnixNano()
	for _, f := range p.Function {
		f.Filename, f.StartLine = starts[f.Name].file, int64(starts[f.Name].line)
	}
	return p
}

func listingOf(t *testing.T, a *engine.Analysis, function string, options engine.SourceOptions) model.Listing {
	t.Helper()
	return must(a.Listings(t.Context(), model.Query{}, must(a.Details(t.Context(), model.Query{}, function)), options))[0]
}

// hottestText is the source beside a listing's costliest line, or empty for a bare one.
func hottestText(l model.Listing) string {
	line := slices.MaxFunc(l.Lines, func(a, b model.Line) int { return cmp.Compare(a.Cum, b.Cum) }).Line
	if line > len(l.Source.Lines) {
		return ""
	}
	return strings.TrimSpace(l.Source.Lines[line-1])
}

const twoCalls = "void costly() {\n\tspin();\n}\nvoid cheap() {\n\tnap();\n}\nint main() {\n\tcheap();\n\tcostly();\n}\n"

func TestCostsAreDrawnOnlyOnTheVersionThatRan(t *testing.T) {
	type files = repository.Files
	original, included := files{"a.c": twoCalls}, files{"a.c": "#include <math.h>\n" + twoCalls}
	withinLast := files{"a.c": strings.Replace(twoCalls, "\tcheap", "\tint n = 0;\n\tcheap", 1)}
	older := files{"a.c": "\n\n" + twoCalls}
	// The recording is at hour 10.
	for _, c := range []struct {
		name     string
		git      bool
		prepare  func(r *repository.Repository)
		rev      string
		today    int // the line of the costly call in the file, or 0 for a bare listing
		doubtful bool
	}{
		{name: "untouched", prepare: func(r *repository.Repository) { r.Write(hour(9), original) }, today: 9},
		{name: "touched", prepare: func(r *repository.Repository) { r.Write(hour(11), original) }, today: 9, doubtful: true},
		{name: "an include added", prepare: func(r *repository.Repository) { r.Write(hour(11), included) }},
		{name: "a stale copy", prepare: func(r *repository.Repository) { r.Write(hour(1), included) }},
		{name: "a line added to the last function", prepare: func(r *repository.Repository) { r.Write(hour(11), withinLast) }},
		{name: "checked out anew", git: true, today: 9, prepare: func(r *repository.Repository) {
			r.Commit(hour(9), original)
			r.Write(hour(11), original)
		}},
		{name: "edited since", git: true, today: 10, prepare: func(r *repository.Repository) {
			r.Commit(hour(9), original)
			r.Commit(hour(11), withinLast)
			r.Write(hour(12), included)
		}},
		{name: "committed after the recording", git: true, today: 10, doubtful: true, prepare: func(r *repository.Repository) {
			r.Commit(hour(9), older)
			r.Commit(hour(11), original)
			r.Write(hour(12), included)
		}},
		{name: "built long before", git: true, today: 10, doubtful: true, prepare: func(r *repository.Repository) {
			r.Commit(hour(1), original)
			r.Commit(hour(2), older)
			r.Commit(hour(3), included)
		}},
		{name: "not committed", git: true, today: 9, prepare: func(r *repository.Repository) {
			r.Commit(hour(8), older)
			r.Write(hour(9), original)
		}},
		{name: "never committed, and lost", git: true, prepare: func(r *repository.Repository) {
			r.Commit(hour(8), older)
			r.Write(hour(11), included)
		}},
		{name: "a named revision", git: true, rev: "HEAD~1", today: 10, prepare: func(r *repository.Repository) {
			r.Commit(hour(1), original)
			r.Commit(hour(2), included)
		}},
		{name: "a revision that does not fit", git: true, rev: "HEAD~1", prepare: func(r *repository.Repository) {
			r.Commit(hour(1), included)
			r.Commit(hour(2), original)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := repository.Plain(t)
			if c.git {
				r = repository.New(t)
			}
			c.prepare(r)
			a := analyzed(t, ran(t, hour(10), r.Folder, original, "main@costly;costly@spin 9"))
			l := listingOf(t, a, "main", engine.SourceOptions{Versions: model.Versions{Rev: c.rev}})
			switch s := l.Source; {
			case c.today == 0 && (s.Lines != nil || s.Wanted == "" || s.Problem == ""):
				t.Errorf("want bare lines and the version that is wanted, got %+v", s)
			case c.today > 0 && (hottestText(l) != "costly();" || s.LineToday(9) != c.today || s.Path == "" || (s.Doubt != "") != c.doubtful):
				t.Errorf("got %+v", s)
			}
		})
	}
}

func TestAMistypedRevisionIsAnError(t *testing.T) {
	files, r := repository.Files{"a.c": twoCalls}, repository.New(t)
	r.Commit(hour(1), files)
	a := analyzed(t, ran(t, hour(10), r.Folder, files, "main@costly 9"))
	options := engine.SourceOptions{Versions: model.Versions{Rev: "mian"}}
	if _, err := a.Listings(t.Context(), model.Query{}, must(a.Details(t.Context(), model.Query{}, "main")), options); err == nil || !strings.Contains(err.Error(), "mian") {
		t.Errorf("got %v", err)
	}
}

func TestATrimmedPathIsFoundInTheWorkingFoldersModule(t *testing.T) {
	files, r := repository.Files{"go.mod": "module example.com/shop\n", "cart/cart.go": "package cart\nfunc Add() {\n\twork()\n}\n"}, repository.New(t)
	r.Commit(hour(1), files)
	r.Commit(hour(11), repository.Files{"cart/cart.go": "// Edited since.\n" + files["cart/cart.go"]})
	t.Chdir(filepath.Join(r.Folder, "cart"))
	for module, want := range map[string]string{"example.com/shop": "work()", "example.com/other": ""} {
		if l := listingOf(t, analyzed(t, ran(t, hour(10), module, files, "Add@work 1")), "Add", engine.SourceOptions{}); hottestText(l) != want {
			t.Errorf("%s: got %+v", module, l.Source)
		}
	}
}

func TestTheLimitsOnSourceHoldInARepository(t *testing.T) {
	r := repository.New(t)
	files := repository.Files{"src/a.c": "f();\n", "key.pem": "f();\n", ".private/b.c": "f();\n", "settings.py": "KEY = 1\n", "key.c": "-----BEGIN KEY\n"}
	r.Commit(hour(1), files)
	r.Git("update-index", "--add", "--cacheinfo", "120000,"+r.Git("rev-parse", "HEAD:src/a.c")+",link.c")
	r.Git("commit", "--quiet", "--message", "Add a link")
	files["link.c"] = ""
	for name := range files {
		_ = os.Remove(filepath.Join(r.Folder, name)) // only git has them now
		for _, folder := range []string{r.Folder, "/another/machine"} {
			p := inFile(fixtures.Stacks("f:1 1"), filepath.Join(folder, name))
			l := listingOf(t, analyzed(t, p), "f", engine.SourceOptions{Folders: []string{r.Folder}, Versions: model.Versions{Rev: "HEAD"}})
			if isRead := l.Source.Lines != nil; isRead != (name == "src/a.c") {
				t.Errorf("%s in %s: got %+v", name, folder, l.Source)
			}
		}
	}
}

func zipOf(t *testing.T, files repository.Files) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for name, text := range files {
		must(must(w.Create(name)).Write([]byte(text)))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestJavaSourceComesFromTheArchiveThatFits(t *testing.T) {
	const class = "package com.acme;\nclass App {\n\tvoid run() {\n\t\twork();\n\t}\n}\n"
	home := repository.Plain(t)
	t.Setenv("HOME", home.Folder)
	t.Setenv("USERPROFILE", home.Folder)
	t.Setenv("JAVA_HOME", filepath.Join(home.Folder, "jdk"))
	home.Write(hour(1), repository.Files{
		".m2/repository/com/acme/app/1/app-1-sources.jar": zipOf(t, repository.Files{"com/acme/App.java": class}),
		".m2/repository/com/acme/app/2/app-2-sources.jar": zipOf(t, repository.Files{"com/acme/App.java": "/*\n * A\n * longer\n * licence.\n */\n" + class}),
		"jdk/lib/src.zip": zipOf(t, repository.Files{
			"java.base/java/acme/App.java": strings.Replace(class, "com", "java", 1), "java.base/java/acme/Other.java": "package java.acme;",
		}),
	})
	for function, archive := range map[string]string{"com.acme.App.run": "app-1-sources.jar", "java.acme.App.run": "src.zip"} {
		l := listingOf(t, analyzed(t, inFile(fixtures.Stacks(function+":4 1"), "")), function, engine.SourceOptions{})
		if hottestText(l) != "work();" || filepath.Base(l.Source.Version) != archive {
			t.Errorf("%s: got %+v", function, l.Source)
		}
	}
	// App fits by chance, but another class shows that the archive is of another release.
	p := inFile(fixtures.Stacks("java.acme.Other.run:60;java.acme.App.run:4 1"), "")
	if l := listingOf(t, analyzed(t, p), "java.acme.App.run", engine.SourceOptions{}); l.Source.Lines != nil || l.Source.Wanted == "" {
		t.Errorf("got %+v", l.Source)
	}
}

func TestGosLibraryMustBeOfTheReleaseThatRan(t *testing.T) {
	const text = "package sort\nfunc Sort() {\n\twork()\n}\n"
	files, machine := repository.Files{"src/sort/sort.go": text}, repository.Plain(t)
	t.Setenv("GOROOT", filepath.Join(machine.Folder, "go"))
	t.Setenv("GOMODCACHE", filepath.Join(machine.Folder, "mod"))
	toolchain := func(release string) string {
		return "golang.org/toolchain@v0.0.1-" + release + "." + runtime.GOOS + "-" + runtime.GOARCH
	}
	machine.Write(hour(1), repository.Files{
		"go/VERSION": "go1.22.3\ntime 2024-05-01T05:00:00Z\n", "go/src/sort/sort.go": text,
		"mod/" + toolchain("go1.21.5") + "/src/sort/sort.go": strings.Replace(text, "work", "older", 1),
	})
	for _, c := range []struct {
		root           string
		at             int
		want, download string
	}{
		{"/other/go", 10, "work()", ""},
		{"/other/go", 2, "", ""}, // before the installed release came out
		{"/other/sdk/go1.22.3", 10, "work()", ""},
		{"/other/sdk/go1.21.5", 10, "older()", ""},
		{"/other/hostedtoolcache/go/1.22.1/x64", 10, "", toolchain("go1.22.1")},
	} {
		l := listingOf(t, analyzed(t, ran(t, hour(c.at), c.root, files, "Sort@work 1")), "Sort", engine.SourceOptions{})
		if hottestText(l) != c.want || l.Source.Module != c.download || (l.Source.Wanted == "") == (c.want == "") {
			t.Errorf("%s at %d: got %+v", c.root, c.at, l.Source)
		}
	}
}

func TestAModuleIsDownloadedOnlyOnRequest(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs Go")
	}
	const module, goMod = "example.com/lib@v1.2.0", "module example.com/lib\n"
	files, proxy := repository.Files{module + "/lib.go": "package lib\nfunc Run() {\n\twork()\n}\n", module + "/go.mod": goMod}, repository.Plain(t)
	proxy.Write(hour(1), repository.Files{
		"example.com/lib/@v/v1.2.0.zip": zipOf(t, files), "example.com/lib/@v/v1.2.0.mod": goMod, "example.com/lib/@v/v1.2.0.info": `{"Version":"v1.2.0"}`,
	})
	for variable, value := range map[string]string{
		"GOPROXY": "file:///" + strings.TrimPrefix(filepath.ToSlash(proxy.Folder), "/"), "GONOPROXY": "none", "GOSUMDB": "off", "GOFLAGS": "-modcacherw", "GOMODCACHE": t.TempDir(),
	} {
		t.Setenv(variable, value)
	}
	a := analyzed(t, ran(t, hour(10), "/other/pkg/mod", files, "Run@work 1"))
	for _, c := range []struct {
		versions model.Versions
		want     string
	}{{model.Versions{}, ""}, {model.Versions{Modules: []string{"example.com/other@v1.0.0"}}, ""}, {model.Versions{Modules: []string{module}}, "work()"}} {
		if l := listingOf(t, a, "Run", engine.SourceOptions{Versions: c.versions}); hottestText(l) != c.want || (l.Source.Module == module) != (c.want == "") {
			t.Errorf("with %+v: got %+v", c.versions, l.Source)
		}
	}
	for file, problem := range map[string]string{
		"example.com/lib@v1.3.0/lib.go": "could not download", "example.com/lib@v1/lib.go": "", "-x.com/lib@v1.2.0/lib.go": "", "example.com/...@v1.2.0/lib.go": "",
	} {
		l := listingOf(t, analyzed(t, inFile(fixtures.Stacks("Run:3 1"), file)), "Run", engine.SourceOptions{Versions: model.Versions{Download: true}})
		if !strings.Contains(l.Source.Problem, problem) || problem == "" && l.Source.Problem+l.Source.Module != "" {
			t.Errorf("%s: got %+v", file, l.Source)
		}
	}
}
