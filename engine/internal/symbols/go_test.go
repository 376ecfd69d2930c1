package symbols_test

import (
	"bytes"
	"debug/macho"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

const work = "main.work main.go:16 > main.mix main.go:10 > main.rotate main.go:6"

// sweepGo takes functions of the runtime too, which inline deeply and across files.
func sweepGo(path string) *profile.Profile { return sweep(path, 4, "main.work", "runtime.mallocgc") }

// withoutPadding drops the addresses after the end of a function, which have no line.
func withoutPadding(t *testing.T, p *profile.Profile) *profile.Profile {
	stacks := resolve(t, request(p)).stacks
	locations, samples := p.Location, p.Sample
	p.Location, p.Sample = nil, nil
	for i, stack := range stacks {
		if strings.Contains(stack, ":") {
			p.Location, p.Sample = append(p.Location, locations[i]), append(p.Sample, samples[i])
		}
	}
	if len(p.Location) < len(locations)*9/10 {
		t.Fatalf("only %d of %d addresses have lines", len(p.Location), len(locations))
	}
	return p
}

func TestGoForEverySystem(t *testing.T) {
	for _, target := range []string{"linux/amd64", "darwin/arm64", "windows/amd64"} {
		t.Run(target, func(t *testing.T) {
			full := buildGo(t, target)
			p := withoutPadding(t, sweepGo(full))
			want := resolve(t, request(p))
			want.has(t, work)

			// DWARF and the runtime's table are written apart, and must agree.
			resolve(t, request(p, withoutGoTable(t, full))).same(t, want)

			stripped := buildGo(t, target, "-ldflags=-s -w")
			p.Mapping[0].File, p.Mapping[0].BuildID = stripped, ""
			slide(p, full, stripped)
			resolve(t, request(p)).same(t, want)
		})
	}
}

// slide moves the addresses to another link of the same code.
func slide(p *profile.Profile, from, to string) {
	by := parse(to).Section("text").Addr - parse(from).Section("text").Addr
	for _, l := range p.Location {
		l.Address += by
	}
}

func TestGoIsNamedAsPprofNamesIt(t *testing.T) {
	p := withoutPadding(t, sweepGo(buildGo(t, "linux/amd64")))
	got, want := resolve(t, request(p)), byPprof(t, p)
	// Outside C++, addr2line may give an inlined call the name of the outermost function.
	inlinedName := regexp.MustCompile(`> \S+`)
	for i := range got.stacks {
		got.stacks[i], want.stacks[i] = inlinedName.ReplaceAllString(got.stacks[i], ">"), inlinedName.ReplaceAllString(want.stacks[i], ">")
	}
	got.same(t, want)
}

func TestGoBuildIDsMatchInEitherForm(t *testing.T) {
	path := buildGo(t, "windows/amd64")
	id := bytes.TrimSpace(run(t, "", nil, "go", "tool", "buildid", path))
	p := sweep(path, 4, "main.work")
	for _, recorded := range []string{string(id), hex.EncodeToString(id), path + "2026-01-02 03:04:05 +0000 UTC", "unknown"} {
		p.Mapping[0].BuildID = recorded
		resolve(t, request(p)).has(t, work)
	}
}

func TestGoBeforeVersion20HasFunctionNames(t *testing.T) {
	p := sweep(buildGo(t, "linux/amd64"), 4, "main.work")
	stripped := buildGo(t, "linux/amd64", "-ldflags=-s -w")
	// Go 1.18 differs in the magic number, and in having the start of the code in the header.
	data := must(os.ReadFile(stripped))
	header := data[bytes.Index(data, must(parse(stripped).Section("gopclntab").Data())):]
	header[0] = 0xf0
	binary.LittleEndian.PutUint64(header[24:], parse(stripped).Section("text").Addr)
	p.Mapping[0].BuildID = ""
	resolve(t, request(p, write(t, t.TempDir()+"/work", data))).has(t, "main.work")
}

// universal joins Mach-O files as lipo does.
func universal(paths ...string) []byte {
	const align = 14
	header := []uint32{macho.MagicFat, uint32(len(paths))}
	data := make([]byte, 1<<align)
	for _, path := range paths {
		part := must(os.ReadFile(path))
		cpu := binary.LittleEndian.Uint32(part[4:])
		header = append(header, cpu, 0, uint32(len(data)), uint32(len(part)), align)
		data = append(append(data, part...), make([]byte, -len(part)&(1<<align-1))...)
	}
	must(binary.Encode(data, binary.BigEndian, header))
	return data
}

func TestTheUUIDPicksThePartOfAUniversalFile(t *testing.T) {
	path := buildGo(t, "darwin/arm64")
	p := sweepGo(path)
	want := resolve(t, request(p))
	id := strings.ToUpper(p.Mapping[0].BuildID)
	p.Mapping[0].BuildID = strings.Join([]string{id[:8], id[8:12], id[12:16], id[16:20], id[20:]}, "-")
	other := buildGo(t, "darwin/arm64", "-ldflags=-s -w")
	p.Mapping[0].File = write(t, t.TempDir()+"/work", universal(other, path))
	resolve(t, request(p)).same(t, want)
}

func TestADSYMBundleIsFoundBesideTheBinary(t *testing.T) {
	full := buildGo(t, "darwin/arm64")
	stripped := withoutGoTable(t, buildGo(t, "darwin/arm64", "-ldflags=-s -w"))
	p := sweepGo(full)
	p.Mapping[0].File, p.Mapping[0].BuildID = stripped, ""
	resolve(t, request(p)).bare(t, "has no symbol")

	debug := copyFile(t, full, filepath.Join(stripped+".dSYM", "Contents", "Resources", "DWARF", "work"))
	resolve(t, request(p)).bare(t, "build id does not match")

	uuid := func(path string) []byte { return must(hex.DecodeString(parse(path).ID())) }
	write(t, debug, bytes.Replace(must(os.ReadFile(full)), uuid(full), uuid(stripped), 1))
	resolve(t, request(p)).has(t, work)
}
