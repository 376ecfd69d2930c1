package symbols_test

import (
	"debug/elf"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
)

// samply counts addresses from a binary's first segment, which is neither its own address nor its place in the file.
func TestAddressesThatCountFromTheImage(t *testing.T) {
	for _, flags := range []string{"-pie -fPIE", "-no-pie", "-no-pie -Wl,--section-start=.text=0x900000"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "app.c"), []byte("int work(void) { return 1; }\nint main(void) { return work(); }\n"))
		run(t, dir, nil, need(t, "gcc"), append(strings.Fields(flags), "-Wl,--build-id=0xabcd0123abcd0123", "-o", "app", "app.c")...)
		path := filepath.Join(dir, "app")
		file := must(elf.Open(path))
		symbols := must(file.Symbols())
		work := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "work" })]
		first := file.Progs[slices.IndexFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_LOAD })]
		_ = file.Close()

		text := fmt.Sprintf(`{"meta":{"preprocessedProfileVersion":49},"libs":[{"path":%q,"codeId":"abcd0123abcd0123"}],"threads":[{
			"stringArray":["0x%x"],"frameTable":{"func":[0],"address":[%[2]d]},"funcTable":{"name":[0],"resource":[0]},
			"resourceTable":{"lib":[0]},"stackTable":{"prefix":[null],"frame":[0]},"samples":{"stack":[0,0]}}]}`, path, work.Value+1-first.Vaddr)
		named, _ := symbolize(t, must(engine.Read(t.Context(), "profile", strings.NewReader(text), engine.Options{})), engine.SymbolOptions{})
		if rows := top(t, named, ""); rows["work"].flat != 2 {
			t.Errorf("%s: %v", flags, rows)
		}
	}
}
