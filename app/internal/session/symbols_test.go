package session

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
	"proflens/internal/testinput"
)

// addressesOnly compiles a program, and returns it with a profile of one address in its function "hot".
func addressesOnly(r *rig) (binary, recording string) {
	t := r.t
	if runtime.GOOS != "linux" {
		t.Skip("this needs Linux")
	}
	binary = filepath.Join(t.TempDir(), "server")
	source := r.file("server.c", "int hot(int n) { return n * n; }\nint main(int n, char **v) { return hot(n); }\n")
	if out, err := exec.Command(testinput.Program(t, "gcc"), "-no-pie", "-o", binary, source).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, _ := file.Symbols()
	hot := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "hot" })]
	code := file.Progs[slices.IndexFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 })]

	mapping := &profile.Mapping{ID: 1, File: "/elsewhere/server", Start: code.Vaddr, Limit: code.Vaddr + code.Memsz, Offset: code.Off}
	location := &profile.Location{ID: 1, Mapping: mapping, Address: hot.Value + 2}
	return binary, r.file("raw.pb", string(fixtures.Bytes(&profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}},
		Mapping:    []*profile.Mapping{mapping}, Location: []*profile.Location{location},
		Sample: []*profile.Sample{{Location: []*profile.Location{location}, Value: []int64{7}}},
	})))
}

func TestDroppedBinaryGivesSymbolsAndNoDiff(t *testing.T) {
	r := newRig(t)
	binary, recording := addressesOnly(r)
	r.dropFiles(recording)
	r.want("raw.pb", "top", "7,100,7,100,[server]")
	if got := r.banners(); !strings.Contains(got, "100%") || !strings.Contains(got, "server") {
		t.Errorf("the banner is %q", got)
	}
	r.dropFiles(binary)
	r.want("raw.pb", "top", "7,100,7,100,hot")
	if r.banners() != "" {
		t.Errorf("the banner still says %q", r.banners())
	}
}

func TestAnUnnamedCallerGetsABannerOnlyBesideAWrongBinary(t *testing.T) {
	for _, wrongBinary := range []bool{false, true} {
		r := newRig(t)
		p := fixtures.Stacks("start;work 7")
		caller := p.Sample[0].Location[1]
		caller.Line, caller.Mapping = nil, &profile.Mapping{ID: 9, File: "/elsewhere/libc.so", Limit: 1 << 40, BuildID: "0123456789abcdef"}
		p.Mapping = append(p.Mapping, caller.Mapping)
		if wrongBinary {
			caller.Mapping.File, _ = addressesOnly(r)
		}
		r.dropFiles(r.file("raw.pb", string(fixtures.Bytes(p))))
		got := r.banners()
		if shown := strings.HasPrefix(got, "100% of the total passes through code without symbols"); shown != wrongBinary || !shown && got != "" {
			t.Errorf("with a wrong binary: %v, the banner is %q", wrongBinary, got)
		}
	}
}

func TestFolderOfBinariesIsRemembered(t *testing.T) {
	r := newRig(t)
	binary, recording := addressesOnly(r)
	r.pick("Add a folder of binaries…", filepath.Dir(binary))
	r.pick("New window")
	r.session = r.program.sessions[1]
	r.dropFiles(recording)
	r.want("raw.pb", "top", "7,100,7,100,hot")
}
