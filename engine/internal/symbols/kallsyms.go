package symbols

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"proflens/engine/internal/symbols/debuginfod"
	"proflens/engine/internal/symbols/kernel"
	"proflens/engine/internal/symbols/symtab"
)

// symbolLists returns the files that list the symbols of one build of the kernel:
// perf's copies, and the running kernel's own.
func (p *places) symbolLists(id string) []string {
	var paths []string
	for _, folder := range slices.Concat(p.folders, []string{p.perfCache}) {
		if entry := perfEntry(folder, id); entry != "" {
			paths = append(paths, filepath.Join(entry, "kallsyms"))
		}
	}
	if id != "" && id == kernel.ID() {
		paths = append(paths, kernel.SymbolList)
	}
	return paths
}

// searchContext keeps debuginfod out of the search for a kernel whose list of symbols is at hand,
// since its debug file is a download of a gigabyte or so.
func (j *job) searchContext(ctx context.Context) context.Context {
	readable := func(path string) bool {
		if path == kernel.SymbolList {
			return kernel.Address("_text") != 0
		}
		_, err := os.Stat(path)
		return err == nil
	}
	if debuginfod.From(ctx) != nil && j.binary.isKernel() && slices.ContainsFunc(j.symbolLists(j.binary.id), readable) {
		return debuginfod.Detach(ctx)
	}
	return ctx
}

// nameKernel names the addresses from a list of the kernel's symbols, for want of a vmlinux.
func (j *job) nameKernel() {
	for _, path := range j.symbolLists(j.binary.id) {
		list, err := kernel.ReadSymbols(path, "")
		if err != nil {
			if !absent(err) {
				j.notes = append(j.notes, problemf("%s: %v", path, cause(err)))
			}
			continue
		}
		table := symtab.New(symtab.Layout{}, symtab.AllSymbols, list)
		if j.fill(table, j.addresses(table.Layout)) == nil {
			j.namedFrom = path
			shelf{j.CacheDir, j.binary.id}.store(table)
		}
		return
	}
}

// nameModule names the addresses of a kernel module, if the recorded kernel still has it in the same place.
func (j *job) nameModule() {
	name := kernel.ModuleName(j.binary.file)
	recorded := slices.ContainsFunc(j.Mappings, func(m Mapping) bool {
		b := binaryOf(m)
		return b.isKernel() && b.id != "" && b.id == kernel.ID()
	})
	start := j.Mappings[j.Locations[j.locations[0]].Mapping].Start
	if !recorded || !kernel.HasModule(name, j.binary.id, start) {
		return
	}
	list, err := kernel.ReadSymbols(kernel.SymbolList, name)
	if err != nil {
		j.notes = append(j.notes, problemf("%s: %v", kernel.SymbolList, cause(err)))
		return
	}
	table := symtab.New(symtab.Layout{}, symtab.AllSymbols, list)
	for _, l := range j.locations {
		j.frames[l] = table.Frames(j.Locations[l].Address)
	}
	j.namedFrom = kernel.SymbolList
}
