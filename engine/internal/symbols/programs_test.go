package symbols_test

import (
	"bytes"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"proflens/internal/testinput"
)

// dwarf4 is for builds that pprof is to read too: addr2line finds no lines in Go's DWARF 5.
const dwarf4 = "GOEXPERIMENT=nodwarf5"

// built holds the programs that the tests compile, each once.
var built string

func TestMain(m *testing.M) {
	var err error
	built, err = os.MkdirTemp("", "proflens-symbols")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(built)
	os.Setenv("PPROF_BINARY_PATH", filepath.Join(built, "nowhere"))
	m.Run()
}

// need returns the path of a program of the GNU tool chain for Linux.
func need(t testing.TB, program string) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	return testinput.Program(t, program)
}

// run returns what a program prints.
func run(t testing.TB, dir string, env []string, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%.1000s%s", program, strings.Join(args, " "), err, out, &stderr)
	}
	return out
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func copyFile(t testing.TB, from, to string) string {
	t.Helper()
	return write(t, to, must(os.ReadFile(from)))
}

// once returns the folder for a build, and whether it is still to be made.
func once(t testing.TB, product string, key ...string) (dir string, due bool) {
	t.Helper()
	dir = filepath.Join(built, strings.NewReplacer("/", "_", " ", "_", ",", "_").Replace(strings.Join(key, "")))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	_, err := os.Stat(filepath.Join(dir, product))
	return dir, err != nil
}

// buildCPP returns a folder of the test's own, with server and libcodec.so.
func buildCPP(t testing.TB, flags string) string {
	t.Helper()
	compiler := need(t, "g++")
	dir, due := once(t, "server", "cpp", flags)
	if due {
		common := strings.Fields("-O2 -g -ffunction-sections -Wl,--gc-sections -Wl,--build-id " + flags)
		run(t, "testdata", nil, compiler, append(common, "-shared", "-fPIC", "cpp/codec.cc", "-o", dir+"/libcodec.so")...)
		run(t, "testdata", nil, compiler, append(common, "cpp/server.cc", "-L"+dir, "-lcodec", "-Wl,-rpath,$ORIGIN", "-o", dir+"/server")...)
	}
	own := t.TempDir()
	for _, name := range []string{"server", "libcodec.so"} {
		copyFile(t, filepath.Join(dir, name), filepath.Join(own, name))
	}
	return own
}

// buildGo returns the Go program for a target such as "darwin/arm64".
func buildGo(t testing.TB, target string, flags ...string) string {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil && runtime.GOOS == "windows" {
		t.Skip("needs Go, which is missing under wine")
	}
	dir, due := once(t, "work", append([]string{"go", target}, flags...)...)
	path := filepath.Join(dir, "work")
	if due {
		system, arch, _ := strings.Cut(target, "/")
		args := append(append([]string{"build", "-o", path}, flags...), "main.go")
		env := []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0"}
		if system == "linux" {
			env = append(env, dwarf4)
		}
		run(t, "testdata/go", env, "go", args...)
	}
	return path
}

// withoutGoTable returns a copy in which Go's own table cannot be found, so that DWARF must serve.
func withoutGoTable(t testing.TB, path string) string {
	t.Helper()
	data := bytes.ReplaceAll(must(os.ReadFile(path)), []byte("\xf1\xff\xff\xff\x00\x00\x01\x08"), make([]byte, 8))
	data = bytes.ReplaceAll(data, []byte("\xf1\xff\xff\xff\x00\x00\x04\x08"), make([]byte, 8))
	return write(t, filepath.Join(t.TempDir(), filepath.Base(path)), data)
}
