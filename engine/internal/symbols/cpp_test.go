package symbols_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

const (
	serve    = "_Z5Serveb server.cc:27 > _ZN4acme5Mixer3AddEm mix.h:14 > _ZN4acme6RotateImEET_S1_ mix.h:7"
	scramble = "_ZN4acmeL8ScrambleEm codec.cc:7 > _ZN4acme5Mixer3AddEm mix.h:14 > _ZN4acme6RotateImEET_S1_ mix.h:7"
)

func sweepServer(dir string) *profile.Profile { return sweep(dir+"/server", 1, "Serve", "Record") }
func sweepCodec(dir string) *profile.Profile  { return sweep(dir+"/libcodec.so", 1, "acme") }

func TestCPPIsNamedAsPprofNamesIt(t *testing.T) {
	for name, flags := range map[string]string{"PIE, DWARF 5": "", "fixed, DWARF 4, compressed": "-no-pie -gdwarf-4 -gz"} {
		t.Run(name, func(t *testing.T) {
			dir := buildCPP(t, flags)
			for stack, p := range map[string]*profile.Profile{serve: sweepServer(dir), scramble: sweepCodec(dir)} {
				got := resolve(t, request(p))
				got.has(t, stack)
				got.same(t, byPprof(t, p))
			}
		})
	}
}

// addr2line gets this wrong, and calls everything Unused.
func TestDiscardedCodeNamesNothing(t *testing.T) {
	want := resolve(t, request(sweepServer(buildCPP(t, ""))))
	resolve(t, request(sweepServer(buildCPP(t, "cpp/unused.cc")))).same(t, want)
}

func TestReturnAddressesNameTheCall(t *testing.T) {
	dir := buildCPP(t, "")
	p := must(profile.ParseData(run(t, dir, nil, dir+"/server")))
	resolve(t, request(p)).same(t, outcome{stacks: []string{
		"_Z6Recordv server.cc:12",
		"_Z5Serveb server.cc:30 > _Z6Finishv server.cc:21",
		"main server.cc:35",
	}})
}

func TestAStrippedLibraryNamesOnlyWhatItExports(t *testing.T) {
	dir := buildCPP(t, "")
	p := sweepCodec(dir)
	full := resolve(t, request(p))
	run(t, dir, nil, need(t, "objcopy"), "--strip-all", "libcodec.so")
	got := resolve(t, request(p))
	got.problem(t, "libcodec.so is stripped")
	for i, stack := range full.stacks {
		want := ""
		if strings.HasPrefix(stack, "_ZN4acme8ChecksumEm ") {
			want = "_ZN4acme8ChecksumEm"
		}
		if got.stacks[i] != want {
			t.Fatalf("%s became %q", stack, got.stacks[i])
		}
	}
}

func TestWithoutDWARFTheSymbolsServe(t *testing.T) {
	dir := buildCPP(t, "")
	p := sweepCodec(dir)
	run(t, dir, nil, need(t, "objcopy"), "--strip-debug", "libcodec.so")
	got := resolve(t, request(p))
	got.problem(t, "")
	got.has(t, "_ZN4acmeL8ScrambleEm")
}

// split moves the server's debug information to a file outside dir, and returns that.
func split(t *testing.T, dir string, flags ...string) string {
	debug := filepath.Join(t.TempDir(), "server.dbg")
	run(t, dir, nil, need(t, "objcopy"), append(flags, "--only-keep-debug", "server", debug)...)
	run(t, dir, nil, need(t, "objcopy"), append(flags, "--strip-all", "--add-gnu-debuglink="+debug, "server")...)
	return debug
}

func TestDebugFiles(t *testing.T) {
	for name, arrange := range map[string]func(t *testing.T, dir, id string) (paths []string){
		"by debug link": func(t *testing.T, dir, _ string) []string {
			copyFile(t, split(t, dir), dir+"/.debug/server.dbg")
			return nil
		},
		"by debug link and checksum": func(t *testing.T, dir, _ string) []string {
			copyFile(t, split(t, dir, "--remove-section=.note.gnu.build-id"), dir+"/server.dbg")
			return nil
		},
		"by build id": func(t *testing.T, dir, id string) []string {
			folder := t.TempDir()
			copyFile(t, split(t, dir), filepath.Join(folder, ".build-id", id[:2], id[2:]+".debug"))
			return []string{folder}
		},
		"given": func(t *testing.T, dir, _ string) []string { return []string{split(t, dir)} },
		"given, with the binary gone": func(t *testing.T, dir, _ string) []string {
			defer os.Remove(dir + "/server")
			return []string{copyFile(t, split(t, dir), dir+"/elsewhere/server.debug")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := buildCPP(t, "")
			p := sweepServer(dir)
			want := resolve(t, request(p))
			paths := arrange(t, dir, p.Mapping[0].BuildID)
			p.Mapping[0].BuildID = "" // as in recordings by gperftools
			resolve(t, request(p, paths...)).same(t, want)
		})
	}
}

func TestADebugFileOfAnotherBuildIsNotUsed(t *testing.T) {
	for reason, flags := range map[string][]string{
		"build id does not match":                nil,
		"does not match the binary's debug link": {"--remove-section=.note.gnu.build-id"},
	} {
		dir := buildCPP(t, "")
		p := sweepServer(dir)
		p.Mapping[0].BuildID = ""
		split(t, dir, flags...)
		copyFile(t, split(t, buildCPP(t, "-no-pie -gdwarf-4 -gz"), flags...), dir+"/server.dbg")
		resolve(t, request(p)).bare(t, reason)
	}
}

func TestDWARFSharedByDwz(t *testing.T) {
	// With the library it shares only strings, and with its twin, entries too.
	for _, partner := range []string{"libcodec.so", "twin"} {
		dir := buildCPP(t, "")
		p := sweepServer(dir)
		want := resolve(t, request(p))
		copyFile(t, dir+"/server", dir+"/twin")
		run(t, dir, nil, need(t, "dwz"), "-m", "common.debug", "server", partner)
		resolve(t, request(p)).same(t, want)

		write(t, dir+"/common.debug", nil)
		resolve(t, request(p)).problem(t, "without common.debug")
	}
}
