package cprofile

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"proflens/engine/internal/load/importer/callgraph"
	"proflens/engine/internal/support/namesake"
)

// separateWithinFiles tells apart the functions of one name in one file, such as the __init__ of each class,
// since cProfile records no class. They get their line: "__init__ (argparse.py:1742)". The builder would
// no longer see that those in other files share the name, so they get their file here.
func separateWithinFiles(functions []callgraph.Function) {
	byName := map[string][]*callgraph.Function{}
	for i := range functions {
		if f := &functions[i]; f.File != "" {
			byName[f.Name] = append(byName[f.Name], f)
		}
	}
	for name, all := range byName {
		inFile := map[string]int{}
		for _, f := range all {
			inFile[f.File]++
		}
		if len(inFile) == len(all) {
			continue
		}
		files := slices.Sorted(maps.Keys(inFile))
		withFile := namesake.Names(name, files)
		for _, f := range all {
			position, _ := slices.BinarySearch(files, f.File)
			f.Name = withFile[position]
			if inFile[f.File] > 1 {
				_, tail := namesake.Split(f.Name, f.File)
				f.Name = namesake.Join(name, cmp.Or(tail, namesake.Tails(f.File)[0])+":"+strconv.FormatInt(f.StartLine, 10))
			}
		}
	}
}
