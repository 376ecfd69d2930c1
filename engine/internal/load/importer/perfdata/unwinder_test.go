package perfdata_test

import (
	"debug/elf"
	"encoding/binary"
	"slices"
	"testing"

	"proflens/engine/internal/symbols"
	"proflens/model"
)

var order = binary.LittleEndian

func TestARM64StacksAreThoseOfLibgcc(t *testing.T) {
	need(t, "aarch64-linux-gnu-gcc", "qemu-aarch64")
	for _, flags := range [][]string{{"-fomit-frame-pointer"}, {"-mbranch-protection=pac-ret"}} {
		program := t.TempDir() + "/arm64"
		run(t, "testdata", "aarch64-linux-gnu-gcc", append(flags, "-O2", "-static", "-Wl,--build-id", "arm64.c", "-o", program)...)
		file := must(elf.Open(program))
		code := file.Progs[0].ProgHeader
		_ = file.Close()
		w := newWriter(1<<33 - 1)
		w.mmap(1, 1, code.Vaddr, code.Memsz, code.Off, program, must(symbols.FileID(program)))

		out := run(t, "", "qemu-aarch64", "-cpu", "max,pauth-impdef=on", program)
		next := func() []uint64 {
			list := make([]uint64, order.Uint64(out))
			out = out[8+must(binary.Decode(out[8:], order, list)):]
			return list
		}
		var want [][]uint64
		for len(out) > 0 {
			registers, frames, stack := next(), next(), next()
			w.rawSample(uint64(1000*(1+len(want))), 1, registers[32], registers, words(stack...))
			if len(frames) == 1 { // libgcc gives up in a stub of the PLT, whose caller is in the link register
				frames = append(frames, registers[30])
			}
			for i := 1; i < len(frames); i++ {
				frames[i]-- // into the call
			}
			want = append(want, frames)
		}

		all := len(want)
		for _, s := range parsed(read(t, w.data)).Sample {
			var got []uint64
			for _, l := range s.Location {
				got = append(got, l.Address)
			}
			same := func(frames []uint64) bool {
				return slices.Equal(frames, got) || len(frames) == 2 && len(got) > 2 && slices.Equal(frames, got[:2])
			}
			for range s.Value[0] {
				if i := slices.IndexFunc(want, same); i >= 0 {
					want = slices.Delete(want, i, i+1)
				}
			}
		}
		t.Logf("with %s, %d of %d stacks are libgcc's", flags, all-len(want), all)
		if all < 300 || len(want)*100 > all {
			t.Errorf("with %s, these of %d are missing: %x", flags, all, want)
		}
	}
}

func TestGoIsUnwoundToItsStart(t *testing.T) {
	l := newLab(t)
	need(t, "go")
	t.Setenv("CGO_ENABLED", "0")
	run(t, "testdata/go", "go", "build", "-o", l.path("program"), "main.go")
	counts := cumulative(t, symbolize(t, open(t, l.record("-e cpu-clock -F 2000 --call-graph dwarf ./program"))), model.Query{})
	if spin := counts["main.spin"]; spin == 0 || counts["runtime.main"] < spin*95/100 || counts["main.descend"] < spin*95/100 {
		t.Errorf("got %v", counts)
	}
}
