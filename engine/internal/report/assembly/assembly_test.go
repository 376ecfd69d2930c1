package assembly_test

import (
	"bytes"
	"debug/elf"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/engine/internal/symbols"
	"proflens/internal/testinput"
	"proflens/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs the compilers of x86-64 Linux")
	}
	out, err := exec.Command(testinput.Program(t, program), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

// A program is testdata/program.c as one compiler builds it.
type program struct {
	*testing.T
	tools, path string
}

func build(t *testing.T, tools string, flags ...string) program {
	t.Helper()
	p := program{t, tools, filepath.Join(t.TempDir(), "program")}
	p.rebuild(flags...)
	return p
}

func (p program) rebuild(flags ...string) {
	p.Helper()
	run(p.T, p.tools+"gcc", append([]string{"-O1", "-g", "-Wl,--build-id", "testdata/program.c", "-o", p.path}, flags...)...)
}

const walk = "_ZN4acme4walkEl"

// instructions returns where objdump has those of a symbol, and their texts.
func (p program) instructions(symbol string) (addrs []uint64, texts []string) {
	for line := range strings.Lines(run(p.T, p.tools+"objdump", "--no-show-raw-insn", "--disassemble="+symbol, p.path)) {
		if digits, text, ok := strings.Cut(strings.TrimSpace(line), ":\t"); ok {
			addrs, texts = append(addrs, must(strconv.ParseUint(digits, 16, 64))), append(texts, text)
		}
	}
	return addrs, texts
}

// after returns the last byte of the instruction that has a text, which is where a caller is.
func (p program) after(symbol, text string) uint64 {
	addrs, texts := p.instructions(symbol)
	return addrs[slices.IndexFunc(texts, func(s string) bool { return strings.HasSuffix(s, text) })+1] - 1
}

// profile has the value i+1 on instruction i of walk, which has called itself once, and 1000 inside puts.
func (p program) profile(withID bool) *profile.Profile {
	const loadedAt = 0x7f0000000000
	file := must(elf.Open(p.path))
	defer file.Close()
	code := file.Progs[slices.IndexFunc(file.Progs, func(s *elf.Prog) bool { return s.Type == elf.PT_LOAD && s.Flags&elf.PF_X != 0 })]
	m := &profile.Mapping{ID: 1, File: p.path, Start: loadedAt + code.Vaddr, Limit: loadedAt + code.Vaddr + code.Memsz, Offset: code.Off}
	if withID {
		m.BuildID = must(symbols.FileID(p.path))
	}
	out := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}, Mapping: []*profile.Mapping{m}, TimeNanos: time.Now().UnixNano()}
	at := func(addr uint64) *profile.Location {
		out.Location = append(out.Location, &profile.Location{ID: uint64(len(out.Location) + 1), Mapping: m, Address: loadedAt + addr})
		return out.Location[len(out.Location)-1]
	}
	add := func(value int, stack ...*profile.Location) {
		out.Sample = append(out.Sample, &profile.Sample{Value: []int64{int64(value)}, Location: stack, Label: map[string][]string{"thread": {strconv.Itoa(value % 2)}}})
	}
	recursion, start := at(p.after(walk, "<"+walk+">")), at(p.after("main", "<"+walk+">"))
	addrs, _ := p.instructions(walk)
	for i, addr := range addrs {
		add(i+1, at(addr), recursion, start)
	}
	puts := at(0)
	puts.Mapping, puts.Address = nil, 0
	add(1000, puts, at(p.after(walk, "<puts@plt>")), start)
	return out
}

func load(t *testing.T, p *profile.Profile) *engine.Profile {
	t.Helper()
	var data bytes.Buffer
	if err := p.Write(&data); err != nil {
		t.Fatal(err)
	}
	named, _, err := must(engine.Read(t.Context(), "test", &data, engine.Options{})).Symbolize(t.Context(), engine.SymbolOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return named
}

// named returns a profile as a producer writes it that has found the names by itself.
func named(t *testing.T, p *profile.Profile) *profile.Profile {
	var data bytes.Buffer
	if err := engine.Analyze(load(t, p)).WritePprof(t.Context(), &data, model.Query{Demangle: model.DemangleNone}); err != nil {
		t.Fatal(err)
	}
	return must(profile.Parse(&data))
}

// disassemble also checks that the costs add up to those of the function's details.
func disassemble(t *testing.T, a *engine.Analysis, q model.Query, function string, base bool, paths ...string) model.Disassembly {
	t.Helper()
	where := engine.CodeOptions{Symbols: engine.SymbolOptions{Paths: paths}}
	d := must(a.Disassemble(t.Context(), q, function, model.DisassemblyOptions{Side: map[bool]model.Side{true: model.BaseSide}[base]}, where))
	var flat, cum int64
	for _, in := range all(d) {
		flat, cum = flat+in.Flat, cum+in.Cum
	}
	for _, o := range d.Omissions {
		flat, cum = flat+o.Flat, cum+o.Cum
	}
	want := must(a.Details(t.Context(), q, function)).Cost
	if base {
		want = model.Cost{Flat: want.BaseFlat, Cum: want.BaseCum}
	}
	if flat != want.Flat || cum != want.Cum || d.Flat != flat || d.Cum != cum || cum == 0 {
		t.Errorf("%s adds up to %d and %d, states %d and %d, and has %+v", function, flat, cum, d.Flat, d.Cum, want)
	}
	return d
}

func all(d model.Disassembly) (instructions []model.Instruction) {
	for _, r := range d.Routines {
		instructions = append(instructions, r.Instructions...)
	}
	return instructions
}

func wantOmission(t *testing.T, d model.Disassembly, words string) {
	t.Helper()
	if len(d.Routines) > 0 || len(d.Omissions) != 1 || !strings.Contains(d.Omissions[0].Reason, words) {
		t.Errorf("got %d routines and %+v, want only %q", len(d.Routines), d.Omissions, words)
	}
}

func TestEachInstructionHasItsCostOriginAndTarget(t *testing.T) {
	for _, tools := range []string{"", "aarch64-linux-gnu-"} {
		p := build(t, tools)
		a := engine.Analyze(load(t, p.profile(true)))
		d := disassemble(t, a, model.Query{}, "acme::walk", false)
		addrs, _ := p.instructions(walk)
		got := all(d)
		if len(got) != len(addrs) || len(d.Routines) != 1 || d.Routines[0].Inlined || d.Routines[0].Unverified {
			t.Fatalf("%sobjdump has %d instructions, and we have %+v", tools, len(addrs), d)
		}
		var callees []string
		var inlined []uint64
		jumps := 0
		for i, in := range got {
			own, cum := int64(i+1), int64(i+1)
			if in.Callee == "puts" {
				cum += 1000
			}
			if len(in.Origin) > 1 {
				own, inlined = 0, append(inlined, in.Address)
				if inner := in.Origin[0]; inner.Line != 11 || !strings.Contains(inner.Text, "FACTOR / sink") || in.Origin[1].Line != 15 {
					t.Errorf("%s comes from %+v", in.Text, in.Origin)
				}
			}
			if in.Address != addrs[i] || in.Flat != own || in.Cum != cum {
				t.Errorf("got %+v, want it at %#x with %d and %d", in, addrs[i], own, cum)
			}
			if in.Callee != "" {
				callees = append(callees, in.Text[strings.Index(in.Text, "<"):])
			}
			if slices.Contains(addrs, in.Target) {
				jumps++
			}
		}
		slices.Sort(callees)
		if !slices.Equal(callees, []string{"<acme::walk>", "<puts@plt>"}) || jumps == 0 || inlined == nil {
			t.Errorf("it calls %q, and has %d jumps and %d inlined instructions", callees, jumps, len(inlined))
		}

		// An inlined function has its own instructions only.
		d = disassemble(t, a, model.Query{}, got[slices.Index(addrs, inlined[0])].Origin[0].Function, false)
		var shown []uint64
		for _, in := range all(d) {
			shown = append(shown, in.Address)
		}
		if !slices.Equal(shown, inlined) || !d.Routines[0].Inlined || d.Routines[0].Name != "acme::walk" {
			t.Errorf("scale is %+v, want it at %x", d.Routines, inlined)
		}
	}
}

func TestTheQueryApplies(t *testing.T) {
	a := engine.Analyze(load(t, build(t, "").profile(true)))
	odd := model.Query{NoInlines: true, Granularity: model.Lines, Filters: []model.Filter{{Kind: model.TagFocus, Match: model.MatchExact, Key: "thread", Text: "1"}}}
	for i, in := range all(disassemble(t, a, odd, "acme::walk", false)) {
		if want := int64((i + 1) * ((i + 1) % 2)); in.Flat != want {
			t.Errorf("instruction %d has %d, want %d", i, in.Flat, want)
		}
	}
	d := disassemble(t, a, model.Query{Demangle: model.DemangleFull}, "main", false)
	if !slices.ContainsFunc(all(d), func(in model.Instruction) bool { return in.Callee == "acme::walk(long)" }) {
		t.Errorf("main is %+v", all(d))
	}
}

func TestACallThroughAPointerOfTheLoaderIsNamed(t *testing.T) {
	p := build(t, "")
	recorded := p.profile(false)
	p.rebuild("-fno-plt")
	addrs, _ := p.instructions(walk)
	recorded.Location[2].Address = recorded.Location[2].Address&^0xffff | addrs[0]
	recorded.Sample, recorded.Location, recorded.TimeNanos = recorded.Sample[:1], recorded.Location[2:3], 0
	recorded.Sample[0].Location = recorded.Location
	d := disassemble(t, engine.Analyze(load(t, recorded)), model.Query{}, "acme::walk", false)
	if !slices.ContainsFunc(all(d), func(in model.Instruction) bool { return strings.HasSuffix(in.Text, "(%rip) <puts>") }) {
		t.Errorf("got %+v", d)
	}
}

func TestAStrippedBinaryIsCutByItsUnwindingRules(t *testing.T) {
	p := build(t, "")
	recorded := p.profile(true)
	addrs, _ := p.instructions(walk)
	run(t, "strip", p.path)
	d := disassemble(t, engine.Analyze(load(t, recorded)), model.Query{}, "[program]", false)
	if len(d.Routines) != 1 || len(all(d)) != len(addrs) || all(d)[0].Address != addrs[0] {
		t.Errorf("got %+v, want %x", d, addrs)
	}
}

func TestAnotherBuildIsNeverShown(t *testing.T) {
	p := build(t, "")
	withID, without := load(t, named(t, p.profile(true))), load(t, named(t, p.profile(false)))
	show := func(of *engine.Profile, paths ...string) model.Disassembly {
		return disassemble(t, engine.Analyze(of), model.Query{}, "acme::walk", false, paths...)
	}
	if a, b := show(withID), show(without); len(a.Routines) != 1 || a.Routines[0].Unverified || len(b.Routines) != 1 || !b.Routines[0].Unverified {
		t.Fatalf("with the right build, got %+v and %+v", a, b)
	}

	p.rebuild("-DFACTOR=11")
	later := time.Now().Add(time.Minute)
	if err := os.Chtimes(p.path, later, later); err != nil {
		t.Fatal(err)
	}
	wantOmission(t, show(withID), "the build id does not match")
	wantOmission(t, show(withID, p.path), "the build id does not match")
	wantOmission(t, show(without), "is newer than the profile")
	p.rebuild("-O2")
	wantOmission(t, show(without, p.path), "is another build")
}

func TestOneStrayAddressIsLeftOutAlone(t *testing.T) {
	p := build(t, "")
	recorded := p.profile(false)
	recorded.Location[0].Address-- // the recursive call
	recorded.Sample[0].Location = recorded.Sample[0].Location[1:]
	d := disassemble(t, engine.Analyze(load(t, recorded)), model.Query{}, "acme::walk", false)
	if len(d.Routines) != 1 || len(d.Omissions) != 1 || d.Omissions[0].Flat != 1 || !strings.Contains(d.Omissions[0].Reason, "middle of an instruction") {
		t.Errorf("got %d routines and %+v", len(d.Routines), d.Omissions)
	}
}

func TestAnyShiftOfTheCodeShowsAnotherBuild(t *testing.T) {
	p := build(t, "")
	recorded := p.profile(false)
	for shift := range uint64(24) {
		moved := recorded.Copy()
		for _, l := range moved.Location {
			if l.Address != 0 {
				l.Address += shift
			}
		}
		rows := must(engine.Analyze(load(t, moved)).Top(t.Context(), model.Query{})).Rows
		if isNamed := slices.ContainsFunc(rows, func(r model.TopRow) bool { return r.Name == "acme::walk" }); isNamed != (shift == 0) {
			t.Errorf("shifted by %d bytes, got %+v", shift, rows)
		}
	}
}

func TestANamesakeGivesItsTextOnlyFromAPickedFolder(t *testing.T) {
	p := build(t, "", "-fdebug-prefix-map="+must(os.Getwd())+"=/elsewhere")
	folder := filepath.Dir(p.path)
	var data bytes.Buffer
	if err := errors.Join(p.profile(true).Write(&data), os.WriteFile(filepath.Join(folder, "p.pb.gz"), data.Bytes(), 0o600),
		os.WriteFile(filepath.Join(folder, "program.c"), bytes.Repeat([]byte("namesake\n"), 100), 0o600)); err != nil {
		t.Fatal(err)
	}
	a := engine.Analyze(must(engine.Open(t.Context(), filepath.Join(folder, "p.pb.gz"), engine.Options{})))
	for want, picked := range map[string][]string{"": nil, "namesake": {folder}} {
		d := must(a.Disassemble(t.Context(), model.Query{}, "[program]", model.DisassemblyOptions{}, engine.CodeOptions{Source: engine.SourceOptions{Folders: picked}}))
		if got := all(d)[0].Origin[0].Text; got != want {
			t.Errorf("with the folders %q, got %q", picked, got)
		}
	}
}

func TestEachSideHasItsOwnBuild(t *testing.T) {
	old, changed := build(t, ""), build(t, "", "-fno-omit-frame-pointer", "-DFACTOR=12345")
	a := must(engine.Compare(t.Context(), []*engine.Profile{load(t, old.profile(true))}, []*engine.Profile{load(t, changed.profile(true))}))
	for base, p := range map[bool]program{true: old, false: changed} {
		d := disassemble(t, a, model.Query{}, "acme::walk", base)
		addrs, _ := p.instructions(walk)
		if d.Compared || len(all(d)) != len(addrs) || d.Routines[0].Binary != p.path {
			t.Fatalf("got %+v", d)
		}
		// The builds differ, but the source is older than both.
		if all(d)[0].Origin[0].Text == "" {
			t.Errorf("on the base side %v, the first line is %+v", base, all(d)[0].Origin)
		}
	}
}

//go:noinline
func takeProfile() (data bytes.Buffer, err error) {
	err = pprof.Lookup("goroutine").WriteTo(&data, 0)
	return data, err
}

func TestAGoProfileThatHasItsNames(t *testing.T) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" || runtime.GOOS != "linux" {
		t.Skip("needs Linux on x86-64 or arm64")
	}
	data := must(takeProfile())
	a := engine.Analyze(must(engine.Read(t.Context(), "own", &data, engine.Options{})))
	const prefix = "proflens/engine/internal/report/assembly_test."
	for _, in := range all(disassemble(t, a, model.Query{}, prefix+t.Name(), false)) {
		if in.Cum > 0 && (in.Callee != prefix+"takeProfile" || !strings.Contains(in.Origin[0].Text, "must(takeProfile())")) {
			t.Errorf("the cost is on %+v", in)
		}
	}
	if d := disassemble(t, a, model.Query{}, "testing.tRunner", false); len(d.Omissions) > 0 {
		t.Errorf("got %+v", d.Omissions)
	}
}

func TestAProfileWithoutAddressesSaysSo(t *testing.T) {
	a := engine.Analyze(must(engine.Read(t.Context(), "folded", strings.NewReader("main;work 3\nmain 1\n"), engine.Options{})))
	wantOmission(t, disassemble(t, a, model.Query{}, "main", false), "no addresses")
}
