package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, file, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFind(t *testing.T) {
	top := t.TempDir()
	for _, name := range []string{
		"elsewhere/a.c",
		"goroot/src/runtime/proc.go",
		"mod/github.com/!burnt!sushi/toml@v1.5.0/lex.go",
		"project/go.mod",
		"project/server.go",
		"project/store/db.go",
		"project/vendor/example.org/dep/x/dep.go",
		"project/profiles/my app.js",
		"picked/store/cache.go",
		"picked/http/client.go",
		"picked/src/main/java/org/acme/Main.java",
		"picked/src/main/java/org/other/Main.java",
	} {
		write(t, filepath.Join(top, name), name)
	}
	places := Places{
		Folders: []string{filepath.Join(top, "picked")},
		Near:    filepath.Join(top, "project", "profiles"),
		Go:      GoFolders{Root: filepath.Join(top, "goroot"), ModCache: filepath.Join(top, "mod")},
	}
	const toml = "mod/github.com/!burnt!sushi/toml@v1.5.0/lex.go"
	for _, c := range []struct{ why, recorded, want string }{
		{"the recorded path", filepath.Join(top, "elsewhere", "a.c"), "elsewhere/a.c"},
		{"another GOROOT", "/opt/hostedtoolcache/go/1.22.1/x64/src/runtime/proc.go", "goroot/src/runtime/proc.go"},
		{"a Windows GOROOT", `C:\Program Files\Go\src\runtime\proc.go`, "goroot/src/runtime/proc.go"},
		{"a toolchain module", "/u/go/pkg/mod/golang.org/toolchain@v0.0.1-go1.24.0.linux-amd64/src/runtime/proc.go", "goroot/src/runtime/proc.go"},
		{"-trimpath, standard library", "runtime/proc.go", "goroot/src/runtime/proc.go"},
		{"another module cache", "/home/j.doe/go/pkg/mod/github.com/!burnt!sushi/toml@v1.5.0/lex.go", toml},
		{"a moved module cache", "/cache/github.com/!burnt!sushi/toml@v1.5.0/lex.go", toml},
		{"-trimpath, dependency", "github.com/BurntSushi/toml@v1.5.0/lex.go", toml},
		{"-trimpath, vendored", "example.org/dep@v1.0.0/x/dep.go", "project/vendor/example.org/dep/x/dep.go"},
		{"vendored elsewhere", "/build/vendor/example.org/dep/x/dep.go", "project/vendor/example.org/dep/x/dep.go"},
		{"-trimpath, own module", "example.org/project/store/db.go", "project/store/db.go"},
		{"built elsewhere", "/build/server.go", "project/server.go"},
		{"a file URL, beside the profile", "file:///srv/my%20app.js", "project/profiles/my app.js"},
		{"a picked folder", "../../store/cache.go", "picked/store/cache.go"},
		{"deep in a picked folder", "org/other/Main.java", "picked/src/main/java/org/other/Main.java"},
		{"a library's file is not the program's namesake", "/builder/go/src/net/http/server.go", ""},
		{"even in a folder of the same name", "/builder/go/src/net/http/client.go", ""},
		{"nor is a dependency's", "example.org/web@v1.0.0/server.go", ""},
		{"no name", "", ""},
	} {
		if got := strings.Join(Find(c.recorded, places).Lines, "\n"); got != c.want {
			t.Errorf("%s: %s gave %.80q, want %q", c.why, c.recorded, got, c.want)
		}
	}
	if !Find("/build/server.go", places).ByNameOnly || Find("/build/store/db.go", places).ByNameOnly {
		t.Error("only a match on the name alone should be marked as one")
	}
	tried := Find("example.org/web@v1.0.0/server.go", places).Tried
	for _, want := range []string{places.Folders[0], places.Near, filepath.Join(top, "mod", "example.org", "web@v1.0.0", "server.go")} {
		if !slices.Contains(tried, want) {
			t.Errorf("looked in %q, without %s", tried, want)
		}
	}
}

func TestFindsTheInstalledStandardLibrary(t *testing.T) {
	if s := Find("strings/builder.go", Places{Go: InstalledGo()}); !slices.Contains(s.Lines, "package strings") {
		t.Errorf("not found in %q", s.Tried)
	}
}

func TestReadsTextAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{"a\nb\n", "a\r\nb", "\xef\xbb\xbfa\nb", "\xff\xfea\x00\r\x00\n\x00b\x00"} {
		file := write(t, filepath.Join(t.TempDir(), "a.c"), text)
		if got := Find(file, Places{}).Lines; !slices.Equal(got, []string{"a", "b"}) {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestRefusesWhatIsNotSource(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "chart.js")
	huge := write(t, filepath.Join(dir, "huge.c"), "x")
	if err := os.Truncate(huge, maxSize+1); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		dir:  "not a regular file",
		huge: "over the limit",
		write(t, filepath.Join(dir, "a.c"), "\x7fELF\x00"): "not text",
	} {
		if s := Find(file, Places{}); s.Path != "" || !strings.Contains(s.Problem, want) {
			t.Errorf("%s: read %q with problem %q, want %q", file, s.Path, s.Problem, want)
		}
	}
}
