package symbols_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/pprof/profile"
)

func TestPipesAndDevicesAreNotRead(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, nil, need(t, "mkfifo"), "server", "perf-1.map")
	p := sweep(buildGo(t, "linux/amd64"), 4, "main.work")
	for _, path := range []string{dir + "/server", dir + "/perf-1.map", os.DevNull} {
		p.Mapping[0].File = path
		resolve(t, request(p)).bare(t, "not a regular file")
	}
}

func TestATruncatedBinaryIsAProblem(t *testing.T) {
	for _, target := range []string{"linux/amd64", "darwin/arm64", "windows/amd64"} {
		p := sweep(buildGo(t, target), 4, "main.work")
		data := must(os.ReadFile(p.Mapping[0].File))
		for _, size := range []int{0, 10, 200, 5000, len(data) / 4} {
			p.Mapping[0].File = write(t, filepath.Join(t.TempDir(), "work"), data[:size])
			resolve(t, request(p)).bare(t, p.Mapping[0].File)
		}
	}
}

// content returns the part of a file's bytes that is an uncompressed section.
func content(path string, data []byte, section string) []byte {
	part := must(parse(path).Section(section).Data())
	return data[bytes.Index(data, part):][:len(part)]
}

func TestWithDamagedDWARFTheSymbolsServe(t *testing.T) {
	for section, damage := range map[string]func([]byte){
		"debug_abbrev": func(b []byte) { clear(b) },
		// A count of 2^36 directories, which debug/dwarf would allocate.
		"debug_line": func(b []byte) { binary.PutUvarint(b[33:], 1<<36) },
	} {
		dir := buildCPP(t, "")
		p := sweepCodec(dir)
		path := p.Mapping[0].File
		data := must(os.ReadFile(path))
		damage(content(path, data, section))
		write(t, path, data)
		got := resolve(t, request(p))
		got.problem(t, path+" is damaged")
		got.has(t, "_ZN4acmeL8ScrambleEm")
	}
}

func TestASectionThatClaimsTerabytesIsRefused(t *testing.T) {
	path := withoutGoTable(t, buildGo(t, "darwin/arm64"))
	p := sweep(path, 4, "main.work")
	data := must(os.ReadFile(path))
	write(t, path, bytes.ReplaceAll(data, []byte("ZLIB\x00\x00\x00"), []byte("ZLIB\x00\x00\x7f")))
	resolve(t, request(p)).problem(t, "over the limit")
}

// fuzzPatches overwrites a few bytes within one part of a real binary, which
// gets further into the readers than inputs made from nothing. They must neither
// crash nor hang, and every address left without a name must have its problem.
func fuzzPatches(f *testing.F, p *profile.Profile, parts func(data []byte) [][]byte) {
	data := must(os.ReadFile(p.Mapping[0].File))
	regions := parts(data)
	path := filepath.Join(f.TempDir(), "binary")
	p.Mapping[0].File, p.Mapping[0].BuildID = write(f, path, data), ""
	file := must(os.OpenFile(path, os.O_WRONLY, 0))
	f.Cleanup(func() { file.Close() })
	for i := range regions {
		f.Add(uint8(i), uint32(0), []byte{0xff, 0xff, 0xff, 0x7f})
		f.Add(uint8(i), uint32(len(regions[i])/2), bytes.Repeat([]byte{0x80}, 12))
	}
	f.Fuzz(func(t *testing.T, which uint8, offset uint32, patch []byte) {
		part := regions[int(which)%len(regions)]
		part = part[int(offset)%len(part):]
		at, n := int64(cap(data)-cap(part)), min(len(part), len(patch))
		must(file.WriteAt(patch[:n], at))
		defer func() { must(file.WriteAt(part[:n], at)) }()
		if got := resolve(t, request(p)); slices.Contains(got.stacks, "") && got.binaries[0].Problem == "" {
			t.Errorf("an address is bare, and %+v has no problem", got.binaries[0])
		}
	})
}

func sections(path string, names ...string) func([]byte) [][]byte {
	return func(data []byte) (parts [][]byte) {
		for _, name := range names {
			parts = append(parts, content(path, data, name))
		}
		return parts
	}
}

// ends are where the formats keep their headers and their symbols.
func ends(data []byte) [][]byte { return [][]byte{data[:3000], data[len(data)-5000:]} }

func FuzzELF(f *testing.F) { fuzzPatches(f, sweepCodec(buildCPP(f, "")), ends) }

func FuzzMachO(f *testing.F) {
	path := buildGo(f, "darwin/arm64")
	p := sweep(path, 4, "main.work")
	p.Mapping[0].File = write(f, filepath.Join(f.TempDir(), "work"), universal(path))
	fuzzPatches(f, p, func(data []byte) [][]byte { return [][]byte{data[:48], data[1<<14:][:3000]} })
}

func FuzzPE(f *testing.F) { fuzzPatches(f, sweep(buildGo(f, "windows/amd64"), 4, "main.work"), ends) }

func FuzzDWARF(f *testing.F) {
	dir := buildCPP(f, "")
	fuzzPatches(f, sweepCodec(dir), sections(dir+"/libcodec.so", "debug_info", "debug_abbrev", "debug_line", "debug_rnglists"))
}

func FuzzGoTable(f *testing.F) {
	path := buildGo(f, "linux/amd64")
	fuzzPatches(f, sweep(path, 2048, "runtime."), sections(path, "gopclntab"))
}
